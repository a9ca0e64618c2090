// A test that only skips empty sections leaves nothing in doubt. One that skips more is a mistake.
// RUN: %{passes omp}
// RUN: %{finds WRONG}
#include <stdlib.h>

int main(int argc, char** argv) {
  const size_t n = argc > 1 ? atoi(argv[1]) : 60;
  double* u = calloc(n * n, sizeof *u);
#pragma omp target enter data map(to : u[0 : n * n]) if (u != NULL && n > 0)
  for (int step = 0; step < 3; step++) {
    for (size_t i = 1; i < n - 1; i++) u[i] = 10;
#ifdef WRONG
#pragma omp target update to(u[1 : n - 2]) if (n > 100)
#else
#pragma omp target update to(u[1 : n - 2]) if (n > 2)
#endif
#pragma omp target teams distribute parallel for
    // CHECK: error: {{.*}}[stale-on-device]
    for (size_t c = 0; c < n * n; c++) u[c] += 1;
  }
#pragma omp target exit data map(from : u[0 : n * n]) if (n)
  const int wrong = u[0] != 3 || u[1] != 11;
  free(u);
  return wrong;
}
