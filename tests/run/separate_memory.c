// A kernel works on the device's copy, and the host sees it only after a transfer.
// RUN: gcc %{acc} %s -o %t && ferry run %t | FileCheck %s
// RUN: gcc %{omp} %s -o %t && ferry run %t | FileCheck %s
#include <stdio.h>

int main(void) {
  int sent[2] = {1, 2};
  int created[1] = {5};
#pragma acc data copy(sent) create(created)
#pragma omp target data map(tofrom : sent) map(alloc : created)
  {
    sent[0] = 100;
#pragma acc serial
#pragma omp target
    {
      sent[0] += 10;
      sent[1] = created[0];
    }
    // CHECK: inside: 100 2
    printf("inside: %d %d\n", sent[0], sent[1]);
  }
  // Memory that was never sent holds 0x55 in each byte.
  // CHECK: after: 11 1431655765
  printf("after: %d %d\n", sent[0], sent[1]);
}
