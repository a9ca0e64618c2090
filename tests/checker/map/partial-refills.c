// Each refill here misses something that a kernel has written, so each needs its fetch.
// RUN: %{maps acc}
#include <stdlib.h>

enum { kRows = 50, kColumns = 40, kWidth = kColumns + 1, kSize = kRows * kWidth };

static double* ones(int rows, int columns) {
  double* u = calloc(kSize, sizeof *u);
#pragma acc parallel loop
  for (int j = 0; j < rows; j++) {
    for (int i = 0; i < columns; i++) u[j * kWidth + i] = 1;
  }
  return u;
}

static void expect_total(double* u, double expected) {
  double total = 0;
#pragma acc parallel loop reduction(+ : total)
  for (int c = 0; c < kSize; c++) total += u[c];
  if (total != expected) exit(1);
  free(u);
}

static void clear(double* u, int rows, int first, int last) {
  for (int j = 0; j < rows; j++) {
    for (int i = first; i < last; i++) u[j * kWidth + i] = 0;
  }
}

static void misses_an_edge(void) {
  double* padded = ones(kRows, kWidth);
  clear(padded, kRows, 0, kColumns);
  expect_total(padded, kRows);
  double* shifted = ones(kRows, kColumns);
  clear(shifted, kRows, 1, kWidth);
  expect_total(shifted, kRows);
}

static void may_stop_short(int rows) {
  double* u = ones(kRows, kColumns);
  for (int j = 0; j < kRows; j++) {
    if (j == rows) break;
    for (int i = 0; i < kColumns; i++) u[j * kWidth + i] = 0;
  }
  expect_total(u, (kRows - rows) * kColumns);
}

static void misses_a_turn(void) {
  double* u = ones(kRows, kColumns);
  for (int j = 0; j < kRows; j++) {
    for (int i = 0; i < 2 * kColumns - 1; i++) {
      if (i % 2 == 1) u[j * kWidth + i / 2] = 0;
    }
  }
  expect_total(u, kRows);
}

static void reads_first(void) {
  double* u = ones(kRows, kColumns);
  for (int j = 0; j < kRows; j++) {
    for (int i = 0; i < kColumns; i++) u[j * kWidth + i] = u[(kRows - 1) * kWidth + kColumns - 1];
  }
  expect_total(u, kRows * kColumns);
}

static void shrinks(int rows) {
  double* u = calloc(kSize, sizeof *u);
  for (int round = 0; round < 3; round++, rows--) {
    clear(u, rows, 0, kColumns);
#pragma acc parallel loop
    for (int j = 0; j < rows; j++) {
      for (int i = 0; i < kColumns; i++) u[j * kWidth + i] += 1;
    }
  }
  expect_total(u, (rows + 3) * kColumns);
}

int main(int argc, char** argv) {
  const int rows = argc > 1 ? atoi(argv[1]) : 20;
  misses_an_edge();
  may_stop_short(rows);
  misses_a_turn();
  reads_first();
  shrinks(rows);
}
