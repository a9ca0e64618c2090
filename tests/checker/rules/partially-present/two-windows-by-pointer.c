// One pointer cannot reach two windows.
// RUN: %{finds}
// RUN: %{breaks acc}
// RUN: %{fixes acc}
#include <stdlib.h>

int main(void) {
  int n = 16, *x = malloc(8 * n * sizeof *x);
  for (int i = 0; i < 8 * n; i++) x[i] = i;
#pragma acc data copy(x[0:n])
// CHECK: :[[@LINE+1]]:{{.*}} [partially-present]
#pragma acc data copyin(x[4 * n:n])
#pragma acc parallel loop
  for (int i = 0; i < n; i++) x[i] = x[4 * n + i];
  return x[15] != 79;
}
