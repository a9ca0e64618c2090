// A block that the first step allocates is the same block in all later steps.
// RUN: %{passes acc}
// RUN: %{finds WRONG}
#include <stdlib.h>

static double *sum;

static int sample(void) {
  if (!sum) {
    sum = calloc(40, sizeof *sum);
#pragma acc enter data copyin(sum[0:40])
  }
#pragma acc parallel loop present(sum[0:40])
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
  for (int i = 0; i < 40; i++) sum[i] += 1;
#pragma acc update self(sum[0:40])
  const int is_right = sum[0] == 1;
  for (int i = 0; i < 40; i++) sum[i] = 0;
#ifndef WRONG
#pragma acc update device(sum[0:40])
#endif
  return is_right;
}

int main(void) {
  int right = 0;
  for (int step = 0; step < 100; step++) right += sample();
#pragma acc exit data delete(sum[0:40])
  return right != 100;
}
