// The rows point into one block, which is mapped, but they hold host addresses.
// RUN: %{finds}
// RUN: %{fixes omp}
#include <stdlib.h>

int main(void) {
  int n = 6, *block = calloc(n * n, sizeof *block), **row = malloc(n * sizeof *row);
  for (int r = 0; r < n; r++) row[r] = block + r * n;
#pragma omp target map(to: row[0:n]) map(tofrom: block[0:n * n])
  for (int r = 0; r < n; r++)
    // CHECK: :[[@LINE+1]]:{{.*}} [missing-deep-copy]
    for (int c = 0; c < n; c++) row[r][c] = 1;
  return block[35] != 1;
}
