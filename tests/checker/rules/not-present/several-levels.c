// One entry names a table and its rows, and gets one finding.
// RUN: %{finds}
#include <stdlib.h>

int main(void) {
  int **a = malloc(8 * sizeof *a);
  for (int r = 0; r < 8; r++) a[r] = calloc(3, sizeof **a);
// CHECK: :[[@LINE+1]]:{{.*}} [not-present]
#pragma acc parallel loop present(a[0:8][0:3])
  for (int r = 0; r < 8; r++) a[r][0] = r;
}
