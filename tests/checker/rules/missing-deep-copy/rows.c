// No clause can name every row, so the fix calls libferry.
// RUN: %{finds}
// RUN: %{fixes omp}
#include <stdlib.h>

int main(void) {
  int rows = 7, columns = 5;
  int **a = malloc(rows * sizeof *a);
  for (int r = 0; r < rows; r++) a[r] = calloc(columns, sizeof **a);
#pragma omp target teams distribute map(tofrom: a[0:rows])
  for (int r = 0; r < rows; r++)
    // CHECK: :[[@LINE+1]]:{{.*}} [missing-deep-copy]
    for (int c = 0; c < columns; c++) a[r][c] = r * c;
  return a[6][4] != 24;
}
