// An update of a bare pointer brings back nothing.
// RUN: %{finds}
// RUN: %{breaks omp}
// RUN: %{fixes omp}
#include <stdlib.h>

int main(void) {
  int n = 20, last, *x = calloc(n, sizeof *x);
#pragma omp target data map(to: x[0:n])
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) x[i] = i;
// CHECK: :[[@LINE+1]]:{{.*}} [missing-range]
#pragma omp target update from(x)
    last = x[n - 1];
  }
  return last != 19;
}
