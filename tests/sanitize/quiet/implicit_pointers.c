// A pointer in no clause leads to the device's copy of present data, and a note says so.
// RUN: %{both acc} && %{both acc-O2} && %t 2>&1 | FileCheck %s --check-prefix=NOTE
#include <stdlib.h>

static double* weights;

static void fill(double* upper_half) {
  // NOTE: ferry: note: the kernel at {{.*}}implicit_pointers.c:[[@LINE+2]] uses present data
  // NOTE-NOT: ferry:
#pragma acc parallel loop default(present)
  for (int i = 0; i < 8; i++) weights[i] = i;
#pragma acc serial present(weights)
  weights[0] = 0;
#pragma acc kernels
  for (int i = 4; i < 8; i++) upper_half[i] = 2 * weights[i];
}

int main(void) {
  weights = calloc(8, sizeof *weights);
  double* doubled = calloc(8, sizeof *doubled);
  int status = 0;
#pragma acc data create(weights[0 : 8], doubled[4 : 4])
  {
    fill(doubled);
#ifndef WRONG
#pragma acc update self(doubled[4 : 4])
#endif
    // CHECK: :[[@LINE+1]]:{{.*}} error: the host reads an old value of {{.*}} [stale-on-host]
    status = doubled[7] == 14 ? 0 : 3;
  }
  free(weights);
  free(doubled);
  return status;
}
