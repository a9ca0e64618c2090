// A subscript from a table, which no static check can bound.
// RUN: %{both acc} && %{both omp} && %{both clang}
#include <stdlib.h>

#ifdef WRONG
#define MAPPED 40
#else
#define MAPPED 41
#endif

int main(void) {
  float* mass = calloc(100, sizeof *mass);
  int neighbour[3] = {10, 39, 40};
#pragma acc parallel loop copy(mass[10 : MAPPED - 10]) copyin(neighbour)
#pragma omp target map(mass[10 : MAPPED - 10]) map(to : neighbour)
  for (int i = 0; i < 3; i++) {
    // CHECK: :[[@LINE+1]]:{{.*}} error: the device writes 'mass[40]', but only 'mass[10]' to 'mass[39]' is mapped [range-too-small]
    mass[neighbour[i]] = 1;
  }
  const int status = mass[39] == 1 ? 0 : 3;
  free(mass);
  return status;
}
