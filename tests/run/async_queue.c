// Queued work happens at the wait, so that a missing one shows.
// RUN: gcc %{acc} %s -o %t && ferry run %t | FileCheck %s
#include <openacc.h>
#include <stdio.h>

int main(void) {
  acc_init(acc_device_nvidia);
  int value[4] = {1};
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

#pragma acc data copy(value)
  {
    for (int half = 0; half < 2; half++) {
      int first = 2 * half;
#pragma acc parallel loop async(1)
      for (int i = first; i < first + 2; i++) value[i] = i;
    }
#pragma acc wait
  }
  // CHECK: in halves: 1 3
  printf("in halves: %d %d\n", value[1], value[3]);
}
