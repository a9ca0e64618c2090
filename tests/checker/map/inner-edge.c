// The host sets an edge without its corners, which may leave nothing. The result has to check clean,
// whether that edge moves or the whole array.
// RUN: %{maps acc} && ./a.out 2 && ./a.out 1
// RUN: %{maps as omp} && ./a.out 2 && ./a.out 1
#include <stdlib.h>

int main(int argc, char** argv) {
  const size_t n = argc > 1 ? atoi(argv[1]) : 60;
  double* u = calloc(n * n, sizeof *u);
  for (int step = 0; step < 3; step++) {
    for (size_t i = 1; i < n - 1; i++) u[i] = 10;
#pragma acc parallel loop
    for (size_t c = 0; c < n * n; c++) u[c] += 1;
  }
  return u[0] != 3 || (n > 2 && u[1] != 11);
}
