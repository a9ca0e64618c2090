// A search picks the solver from a table.
// RUN: ferry check %s | FileCheck %s --check-prefix=RIGHT
// RUN: %{finds WRONG}
// RIGHT: judged 1 of 1
#include <string.h>

static double u[100];

static void heat(void) {
#pragma acc parallel loop present(u)
  for (int i = 0; i < 100; i++) u[i] += 1;
}

static void idle(void) {}

static const struct {
  const char *name;
  void (*run)(void);
} solvers[] = {{"heat", heat}, {"idle", idle}, {NULL, NULL}};

int main(int argc, char **argv) {
  void (*run)(void) = NULL;
  for (int k = 0; solvers[k].name; k++) {
    if (argc > 1 && strcmp(argv[1], solvers[k].name) == 0) run = solvers[k].run;
  }
  if (!run) return 1;
#ifdef WRONG
#pragma acc data copyin(u)
#else
#pragma acc data copy(u)
#endif
  run();
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  return u[3] > 1;
}
