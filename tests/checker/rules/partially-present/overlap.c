// An inner section sticks out of an outer one.
// RUN: %{finds}
// RUN: %{breaks omp}
// RUN: %{fixes omp}
#include <stdlib.h>

static void bump(int *x, int n) {
// CHECK: :[[@LINE+1]]:{{.*}} [partially-present]
#pragma omp target map(tofrom: x[0:n])
  for (int i = 0; i < n; i++) x[i]++;
}

int main(void) {
  int n = 40, *x = calloc(n, sizeof *x);
#pragma omp target data map(tofrom: x[0:n / 2])
  bump(x, n);
  return x[39] != 1;
}
