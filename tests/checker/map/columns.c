// In a table of rows, a column is one element of each. It must lie within every row that the path
// leads to.
// RUN: %{maps omp}
// RUN: %{reads}
#include <stdlib.h>

enum { kRows = 40, kLong = 60, kShort = 20 };

typedef struct {
  double** row;
} Patch;

int main(void) {
  double** u = malloc(kRows * sizeof *u);
  for (int r = 0; r < kRows; r++) u[r] = calloc(kLong, sizeof(double));
  Patch* patch = malloc(2 * sizeof *patch);
  patch[0].row = malloc(kRows * sizeof(double*));
  patch[1].row = malloc(kRows * sizeof(double*));
  for (int r = 0; r < kRows; r++) patch[0].row[r] = calloc(kShort, sizeof(double));
  for (int r = 0; r < kRows; r++) patch[1].row[r] = calloc(kLong, sizeof(double));
  for (int step = 0; step < 5; step++) {
    // CHECK: ferry_update_host(u, "[][i]", ferry_range(kLong - 1, 1));
    // CHECK: ferry_update_device(u, "[][i]", ferry_range(0, 1));
    for (int r = 0; r < kRows; r++) u[r][0] = u[r][kLong - 1] + 1;
    // The device writes only the other patch's rows, which the same path sends.
    for (int r = 0; r < kRows; r++) patch[1].row[r][kLong - 1] = step;
#pragma omp target teams distribute parallel for
    for (int r = 0; r < kRows; r++) {
      u[r][kLong - 1] += u[r][0];
      patch[0].row[r][1] += patch[1].row[r][kLong - 1];
    }
  }
  return u[3][kLong - 1] != 31 || patch[0].row[3][1] != 10;
}
