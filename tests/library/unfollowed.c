// Pointers to nothing known are sent as they are, keep their host values, and can be listed.
// RUN: %{each-device} %s %t 2>&1 | FileCheck %s
#include <stdint.h>

#include "harness.h"

typedef struct Plan* PlanHandle;
typedef struct {
  double* junk;
  double value;
} Cell;

typedef struct {
  FILE* log;
  PlanHandle plan;
  double* garbage;
  double* unset;
  Cell* cell;
  union {
    double number;
    double* pointer;
  } either;
  uintptr_t seen;
} Solver;

static double* const garbage = (double*)0xdeadbeef0;

int main(void) {
  Solver* solver = malloc(sizeof *solver);
  *solver = (Solver){tmpfile(), malloc(64), garbage, garbage, malloc(3 * sizeof(Cell)), {1.5}, 0};
  for (int i = 0; i < 3; i++) solver->cell[i] = (Cell){i ? garbage : NULL, i};
  solver->either.pointer = NULL;

  // CHECK: not followed: solver->cell[1].junk and 1 more like it: points at nothing known
  // CHECK-NEXT: not followed: solver->garbage: points at nothing known
  // CHECK-NEXT: not followed: solver->log: a handle
  // CHECK-NEXT: not followed: solver->plan: a handle
  // CHECK-NEXT: not followed: solver->unset: points at nothing known
  ferry_print_unfollowed(solver, stdout);

  solver->either.number = 1.5;
  ferry_copyin(solver);
  EXPECT(!IS_PRESENT(solver->log) && !IS_PRESENT(solver->plan));
  FILE* reopened = solver->log = tmpfile();
  solver->cell[2].junk = garbage + 1;
  DEVICE_ONCE(solver) {
    solver->seen = (uintptr_t)solver->garbage;
    solver->unset = &solver->cell[1].value;
    solver->either.number *= 2;
  }
  ferry_copyout(solver);

  EXPECT(solver->seen == (uintptr_t)garbage && solver->garbage == garbage);
  EXPECT(solver->log == reopened && solver->cell[2].junk == garbage + 1);
  EXPECT(solver->unset == &solver->cell[1].value && solver->either.number == 3);
  return 0;
}
