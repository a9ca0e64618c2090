// A size in bytes is given as a number of elements.
// RUN: %{finds}
// RUN: %{fixes omp}
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 16;
  size_t bytes = n * sizeof(float);
  float *x = malloc(bytes);
// CHECK: :[[@LINE+1]]:{{.*}} [range-exceeds-allocation]
#pragma omp target enter data map(alloc: x[0:bytes])
#pragma omp target
  for (int i = 0; i < n; i++) x[i] = i;
#pragma omp target exit data map(from: x[0:bytes])
  return x[15] != 15;
}
