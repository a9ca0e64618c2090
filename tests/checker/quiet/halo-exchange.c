// Only the rows that each side needs are moved.
// RUN: %{passes acc}
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 6, m = n + 2, *u = calloc(m * n, sizeof *u);
#pragma acc data copy(u[0:m * n])
  for (int step = 0; step < 10; step++) {
#pragma acc update self(u[n:n])
#pragma acc update self(u[n * n:n])
    for (int j = 0; j < n; j++) {
      u[j] = u[n * n + j];
      u[(n + 1) * n + j] = u[n + j];
    }
#pragma acc update device(u[0:n])
#pragma acc update device(u[(n + 1) * n:n])
#pragma acc parallel loop
    for (int i = 1; i <= n; i++)
      for (int j = 0; j < n; j++) u[i * n + j] += 1 + u[j] - u[(n + 1) * n + j];
  }
  return u[n] != 10;
}
