// Only the pointer to the struct goes over, and a kernel needs a table that the struct holds.
// RUN: %{finds}
// RUN: %{fixes acc}
#include <stdlib.h>

typedef struct { double **level; } Tank;

static void fill(double **level, int rows) {
// CHECK: :[[@LINE+1]]:{{.*}} [missing-deep-copy]
#pragma acc parallel loop present(level[0:rows])
  for (int r = 0; r < rows; r++) level[r][1] = r;
}

static int run(Tank *tank) {
  tank->level = malloc(5 * sizeof(double *));
  for (int r = 0; r < 5; r++) tank->level[r] = calloc(2, sizeof(double));
#pragma acc enter data copyin(tank)
  fill(tank->level, 5);
#pragma acc exit data delete(tank)
  return tank->level[4][1] != 4;
}

int main(void) {
  Tank tank;
  return run(&tank);
}
