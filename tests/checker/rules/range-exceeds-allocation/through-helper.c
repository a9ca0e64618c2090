// The block comes from a helper, and a runtime call takes the wrong element size.
// RUN: %{finds}
// RUN: %{fixes acc}
#include <openacc.h>
#include <stdlib.h>

static void *checked(size_t bytes) {
  void *block = malloc(bytes);
  if (!block) abort();
  return block;
}

int main(void) {
  int n = 32;
  float *x = checked(n * sizeof *x);
  // CHECK: :[[@LINE+1]]:{{.*}} [range-exceeds-allocation]
  acc_create(x, n * sizeof(double));
#pragma acc parallel loop present(x[0:n])
  for (int i = 0; i < n; i++) x[i] = i;
  acc_copyout(x, n * sizeof(double));
  return x[31] != 31;
}
