// Zeros are not sent where kernels read only the interior that a kernel has set, but they are for
// a stencil that reaches beyond it.
// RUN: %{maps acc}
// RUN: %{reads}
#include <stdlib.h>

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 60;
  if (n < 3) return 1;
  // CHECK: enter data create(flux[0:n * n])
  // CHECK: enter data copyin(u[0:n * n])
  double* flux = calloc(n * n, sizeof *flux);
  double* u = calloc(n * n, sizeof *u);
#pragma acc parallel loop
  for (int j = 1; j < n - 1; j++) {
    for (int i = 1; i < n - 1; i++) u[j * n + i] = flux[j * n + i] = 1;
  }
  double total = 0;
#pragma acc parallel loop reduction(+ : total)
  for (int j = 2; j < n - 1; j++) {
    for (int i = 1; i < n - 1; i++) total += flux[(j - 1) * n + i] + u[j * n + i + 1];
  }
  free(u);
  free(flux);
  return total != (n - 3) * (2 * n - 5);
}
