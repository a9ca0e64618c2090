// A runtime call is given a count of elements where it wants bytes.
// RUN: %{finds}
// RUN: %{fixes acc}
#include <openacc.h>
#include <stdlib.h>

int main(void) {
  int n = 64;
  double sum = 0, *x = malloc(n * sizeof *x);
  for (int i = 0; i < n; i++) x[i] = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} [range-too-small]
  acc_copyin(x, n);
#pragma acc parallel loop reduction(+: sum)
  for (int i = 0; i < n; i++) sum += x[i];
  acc_delete(x, n);
  return sum != 64;
}
