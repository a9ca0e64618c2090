// The stages of a pipeline are called through a table, in a loop.
// RUN: %{passes omp}
// RUN: %{finds WRONG}
#include <stdlib.h>

static void raise_all(double *v, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) v[i] += 1;
}

static void double_all(double *v, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) v[i] *= 2;
}

static const struct {
  const char *name;
  void (*run)(double *, int);
} stages[] = {{"raise", raise_all}, {"double", double_all}};

int main(int argc, char **argv) {
  const int n = 16;
  double *v = calloc(n, sizeof *v);
#pragma omp target enter data map(to: v[0:n])
  for (int stage = 0; stage <= argc; stage++) stages[stage % 2].run(v, n);
#ifndef WRONG
#pragma omp target update from(v[0:n])
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  return v[0] != 2;
}
