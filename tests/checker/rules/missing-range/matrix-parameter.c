// An array parameter is a pointer, and its section counts rows.
// RUN: %{finds}
// RUN: %{fixes omp}
#define COLUMNS 6

static void clear(int rows, double a[][COLUMNS]) {
// CHECK: :[[@LINE+1]]:{{.*}} [missing-range]
#pragma omp target teams distribute parallel for map(from: a)
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < COLUMNS; c++) a[r][c] = 1;
}

int main(void) {
  double a[4][COLUMNS];
  clear(4, a);
  return a[3][5] != 1;
}
