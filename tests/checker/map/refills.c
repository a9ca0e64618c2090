// The host fills an array anew, and leaves gaps. It needs no fetch if the kernels leave them too, or
// if a later loop fills them before anything is read there.
// RUN: %{maps acc}
// RUN: %{reads}
// CHECK-NOT: {{update self|copyout}}
#include <stdlib.h>

enum { kRows = 50, kColumns = 40, kWidth = kColumns + 1 };

static double total_of(int n, const double* u) {
  double total = 0;
#pragma acc parallel loop reduction(+ : total)
  for (int c = 0; c < n; c++) total += u[c];
  return total;
}

static void add_one(int rows, int columns, int width, double* u) {
#pragma acc parallel loop
  for (int i = 0; i < columns; i++) {
    for (int j = 0; j < rows; j++) u[j * width + i] += 1;
  }
}

static int refills_padded(int rows, int columns) {
  double* u = calloc(rows * (columns + 1), sizeof *u);
  add_one(rows, columns, columns + 1, u);
  for (int j = 0; j < rows; j++) {
    for (int i = 0; i < columns; i++) u[j * (columns + 1) + i] = 5;
  }
  const double total = total_of(rows * (columns + 1), u);
  free(u);
  return total == 5 * rows * columns;
}

static int refills_by_turns(void) {
  static double real[kRows * kWidth], imaginary[kRows * kWidth];
  add_one(kRows, kColumns, kWidth, real);
  add_one(kRows, kColumns, kWidth, imaginary);
  for (int j = 0; j < kRows; j++) {
    for (int i = 0; i < 2 * kColumns; i++) {
      if (i % 2 == 0) {
        real[j * kWidth + i / 2] = 2;
      } else {
        imaginary[j * kWidth + i / 2] = 3;
      }
    }
  }
  return total_of(kRows * kWidth, real) + total_of(kRows * kWidth, imaginary) ==
         5 * kRows * kColumns;
}

static int uses_as_scratch(int n) {
  static double u[4000];
  add_one(1, 4000, 0, u);
  for (int j = 1; j < n - 1; j++) {
    for (int i = 1; i < n - 1; i++) u[j * n + i] = j;
  }
  double most = 0;
  for (int j = 1; j < n - 1; j++) {
    for (int i = 1; i < n - 1; i++) {
      if (u[j * n + i] > most) most = u[j * n + i];
    }
  }
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < n; i++) u[j * n + i] = most;
  }
  return total_of(4000, u) == n * n * (n - 2) + 4000 - n * n;
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 30;
  return !refills_padded(n, n + 7) || !refills_by_turns() || !uses_as_scratch(n);
}
