// A loop maps and attaches every row.
// RUN: %{passes acc}
#include <openacc.h>
#include <stdlib.h>

int main(void) {
  int rows = 9, columns = 4, **a = malloc(rows * sizeof *a);
  for (int r = 0; r < rows; r++) a[r] = calloc(columns, sizeof **a);
  acc_copyin(a, rows * sizeof *a);
  for (int r = 0; r < rows; r++) {
    acc_copyin(a[r], columns * sizeof **a);
    acc_attach((void **)&a[r]);
  }
#pragma acc parallel loop present(a[0:rows])
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < columns; c++) a[r][c] = r + c;
  for (int r = rows - 1; r >= 0; r--) {
    acc_detach((void **)&a[r]);
    acc_copyout(a[r], columns * sizeof **a);
  }
  acc_delete(a, rows * sizeof *a);
  int last = a[8][3];
  for (int r = 0; r < rows; r++) free(a[r]);
  free(a);
  return last != 11;
}
