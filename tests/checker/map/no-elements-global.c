// A declared pointer is attached only if its array has elements.
// RUN: %{maps acc} && ./a.out 0 && ./a.out -1
// RUN: %{maps as omp} && ./a.out 0 && ./a.out -1
#include <stdlib.h>

double* weight;

static double weight_of(int i) {
  return weight[i];
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 3000;
  weight = malloc(n * sizeof *weight);
  for (int i = 0; i < n; i++) weight[i] = 1;
  double total = 0;
#pragma acc parallel loop reduction(+ : total)
  for (int i = 0; i < n; i++) total += weight_of(i);
  free(weight);
  return total != (n > 0 ? n : 0);
}
