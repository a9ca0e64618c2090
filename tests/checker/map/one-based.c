// A pointer may lie before its block. And Clang lets no update name a declared `static`.
// RUN: %{maps as omp}
// RUN: %{maps acc}
#include <stdlib.h>

static double sum[1000];

static double* vector(int first, int last) {
  return (double*)malloc((last - first + 1) * sizeof(double)) - first;
}

int main(void) {
  int n = 40;
  double* s = vector(1, n);
#pragma acc parallel loop
  for (int i = 1; i <= n; i++) {
    s[i] = i;
    sum[i] += 2 * i;
  }
  const int is_wrong = s[3] != 3 || sum[3] != 6;
  free(s + 1);
  return is_wrong;
}
