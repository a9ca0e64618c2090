// An update of the whole array undoes the attachment of every element's member.
// RUN: %{finds}
#include <openacc.h>
#include <stdlib.h>

struct cell { int gain; int *value; };

int main(void) {
  struct cell *cell = malloc(8 * sizeof *cell);
  for (int c = 0; c < 8; c++) cell[c] = (struct cell){1, calloc(2, sizeof(int))};
#pragma acc enter data copyin(cell[0:8])
  for (int c = 0; c < 8; c++) {
#pragma acc enter data copyin(cell[c].value[0:2])
  }
  for (int c = 0; c < 8; c++) cell[c].gain = c;
// CHECK: :[[@LINE+1]]:{{.*}} [pointer-overwrite]
#pragma acc update device(cell[0:8])
#pragma acc parallel loop present(cell[0:8])
  for (int c = 0; c < 8; c++) cell[c].value[0] = cell[c].gain;
}
