// The kernel writes the interior, and the border comes back unset.
// RUN: %{finds}
// RUN: %{breaks omp}
// RUN: %{fixes omp}
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 8, sum = 0, *u = malloc(n * n * sizeof *u);
  for (int i = 0; i < n * n; i++) u[i] = 1;
// CHECK: :[[@LINE+1]]:{{.*}} [uninitialized-on-device]
#pragma omp target map(from: u[0:n * n])
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) u[i * n + j] = 0;
  for (int i = 0; i < n * n; i++) sum += u[i];
  return sum != 28;
}
