// The table is unmapped, and its rows are not.
// RUN: %{finds}
#include <openacc.h>
#include <stdlib.h>

int main(void) {
  int rows = 20, **a = malloc(rows * sizeof *a);
  acc_create(a, rows * sizeof *a);
  for (int r = 0; r < rows; r++) {
    a[r] = calloc(4, sizeof **a);
    acc_copyin(a[r], 4 * sizeof **a);
    acc_attach((void **)&a[r]);
  }
  acc_delete(a, rows * sizeof *a);
  // CHECK: :[[@LINE+1]]:{{.*}} [unbalanced-mapping]
  for (int r = 0; r < rows; r++) free(a[r]);
  free(a);
}
