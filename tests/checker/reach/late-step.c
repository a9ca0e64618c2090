// Mistakes that only a late step meets, and that leave no trace for the next one.
// RUN: %{passes acc}
// RUN: %{finds WRONG}
#include <stdio.h>

int main(void) {
  double u[8] = {0}, mean[8] = {0}, weight[8] = {0};
#pragma acc enter data copyin(u, weight)
  weight[0] = 1;
#ifndef WRONG
#pragma acc enter data copyin(mean)
#pragma acc update device(weight)
#endif
  int stage = 0;
  for (int step = 0; step < 100; step++) {
    stage = stage % 3 + 1;
    if (stage == 3) {
      // CHECK: :[[@LINE+1]]:{{.*}} 'mean' {{.*}} [not-present]
#pragma acc parallel loop present(u, mean)
      for (int i = 0; i < 8; i++) mean[i] += u[i];
#pragma acc parallel loop present(u, weight)
      // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
      for (int i = 0; i < 8; i++) u[i] += weight[i];
    }
#pragma acc update self(u)
    printf("%g\n", u[0]);
  }
  return u[0] != 33;
}
