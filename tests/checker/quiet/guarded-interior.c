// The update is left out only where the host's loops write nothing.
// RUN: %{passes acc}
#include <stdlib.h>

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 6, m = argc > 2 ? atoi(argv[2]) : 6;
  double *u = calloc(n * m, sizeof *u);
#pragma acc enter data copyin(u[0:n * m])
  for (int i = 1; i < n - 1; i++) {
    for (int j = 1; j < m - 1; j++) u[i * m + j] = 10;
  }
#pragma acc update device(u[m + 1:(n - 2) * m - 2]) if (n > 2 && m > 2)
#pragma acc parallel loop present(u[0:n * m])
  for (int cell = 0; cell < n * m; cell++) u[cell] += 1;
#pragma acc exit data copyout(u[0:n * m])
  return u[0] != 1 || u[m + 1] != 11;
}
