// Solvers within solvers, each on its own row, so that no call repeats another. The innermost can be
// stepped over at no cost. The outer ones must be followed, since they fill a source on the host.
// Following every call would use up the work that is allowed before it came to the last of them.
// RUN: ferry check %s | FileCheck %s --check-prefix=RIGHT
// RUN: %{finds WRONG}
// RIGHT: no findings; {{.*}} (100%)
#include <stdlib.h>

#define FOUR(code) code code code code
int size, rounds;
double *rows, *source, *noise;

static void apply(double *row) {
#pragma acc parallel loop present(row, source)
  for (int i = 0; i < size; i++) {
    FOUR(FOUR(FOUR(FOUR(row[i] += source[i];))))
  }
}

#define SOLVER(name, inner)                                           \
  static void name(double *row) {                                     \
    for (int k = 0; k < rounds; k++) {                                \
      inner(row + k), inner(row + k + size), inner(row + k + rounds); \
    }                                                                 \
  }
SOLVER(smooth, apply)
SOLVER(invert, smooth)
SOLVER(force, invert)

static double zero(int i) { return 0; }

static void fill(double (*value)(int), const double *row) {
  for (int i = 0; i < size; i++) {
    FOUR(FOUR(FOUR(FOUR(source[i] = value(row - rows);))))
  }
#pragma acc update device(source[0 : size])
}

static void trajectory(double *row) {
  for (int k = 0; k < rounds; k++) {
    FOUR(fill(zero, row + k); force(row);)
  }
}
SOLVER(thermalise, trajectory)

int main(int argc, char **argv) {
  size = atoi(argv[1]), rounds = atoi(argv[2]);
  rows = calloc(8 * rounds * size, sizeof(double));
  source = calloc(size, sizeof(double));
  noise = calloc(size, sizeof(double));
#pragma acc enter data copyin(rows[0 : 8 * rounds * size], source[0 : size])
  for (int k = 0; k < rounds; k++) thermalise(rows);
#ifdef WRONG
  source[0] = 1;
#endif
#pragma acc parallel loop present(source) copyout(noise[0 : size])
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
  for (int i = 0; i < size; i++) noise[i] = source[i];
#pragma acc exit data delete (rows[0 : 8 * rounds * size], source[0 : size])
  return noise[0] != 0;
}
