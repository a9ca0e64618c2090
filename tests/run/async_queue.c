// Queued work happens at the wait, so that a missing one shows.
// RUN: gcc %{acc} %s -o %t && ferry run %t | FileCheck %s
#include <openacc.h>
#include <stdio.h>

int main(void) {
  acc_init(acc_device_nvidia);
  int value[1] = {1};
#pragma acc serial copy(value) async(2)
  value[0] += 1;
  // CHECK: before: 1
  printf("before: %d\n", value[0]);
#pragma acc wait(2)
  // CHECK: after: 2
  printf("after: %d\n", value[0]);

  // Each pass sees its own step, and what the pass before it has brought back.
  for (int step = 1; step <= 3; step++) {
#pragma acc serial copy(value) firstprivate(step) async(2)
    value[0] = 10 * value[0] + step;
  }
#pragma acc wait
  // CHECK: in order: 2123
  printf("in order: %d\n", value[0]);
}
