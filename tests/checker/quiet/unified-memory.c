// With shared memory no mapping is needed.
// RUN: ferry check %s
#include <stdlib.h>
#pragma omp requires unified_shared_memory

int main(void) {
  int *x = calloc(4, sizeof *x);
#pragma omp target
  for (int i = 0; i < 4; i++) x[i] = i;
  return x[3] != 3;
}
