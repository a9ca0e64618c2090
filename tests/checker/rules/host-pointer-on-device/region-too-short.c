// The second kernel comes after the data region has ended.
// RUN: %{finds}
// RUN: %{fixes omp}
#include <stdlib.h>

int main(void) {
  int n = 6, *x = calloc(n, sizeof *x);
#pragma omp target data map(tofrom: x[0:n])
#pragma omp target
  for (int i = 0; i < n; i++) x[i] = i;
#pragma omp target
  // CHECK: :[[@LINE+1]]:{{.*}} [host-pointer-on-device]
  for (int i = 0; i < n; i++) x[i] *= 2;
  return x[5] != 10;
}
