// The last block of ten is not mapped.
// RUN: %{finds}
// RUN: %{breaks omp}
// RUN: %{fixes omp}
#include <stdlib.h>

int main(void) {
  int n = 95, *per_decade = calloc(10, sizeof(int));
// CHECK: :[[@LINE+1]]:{{.*}} [range-too-small]
#pragma omp target map(tofrom: per_decade[0:n / 10])
  for (int i = 0; i < n; i++) per_decade[i / 10]++;
  return per_decade[9] != 5;
}
