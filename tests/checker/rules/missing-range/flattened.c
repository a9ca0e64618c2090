// The range is the hull of a flattened index, in the callee's own names.
// RUN: ferry check --diff %s > %t.diff || FileCheck %s --check-prefix=FIXED < %t.diff
// FIXED: {{^}}+#pragma omp target map(to: grid[0:height * width]) map(from: rise[0:(height - 1) * width])
// RUN: %{finds}
// RUN: %{breaks omp}
// RUN: %{fixes omp}
#include <stdlib.h>

static void slope(const int *grid, int *rise, int height, int width) {
  // CHECK: :[[@LINE+2]]:{{.*}} 'grid' is a pointer{{.*}} [missing-range]
  // CHECK: :[[@LINE+1]]:{{.*}} 'rise' is a pointer{{.*}} [missing-range]
#pragma omp target map(to: grid) map(from: rise)
  for (int y = 0; y < height - 1; y++)
    for (int x = 0; x < width; x++) rise[y * width + x] = grid[(y + 1) * width + x] - grid[y * width + x];
}

int main(void) {
  int *grid = malloc(60 * sizeof *grid), *rise = malloc(54 * sizeof *rise);
  for (int i = 0; i < 60; i++) grid[i] = i;
  slope(grid, rise, 10, 6);
  return rise[53] != 6;
}
