// A kernel that needs a clause cannot get it within a macro.
// RUN: %{refuses}
#include <stdlib.h>

#define PARALLEL_LOOP _Pragma("acc parallel loop")

int main(void) {
  double* u = calloc(1000, sizeof *u);
  // CHECK: macro.c:[[@LINE+1]]:3: error: this has to change, and the macro 'PARALLEL_LOOP' makes it
  PARALLEL_LOOP
  for (int i = 0; i < 1000; i++) u[i] = i;
  // CHECK: macro.c:[[@LINE+1]]:3: error: this has to change, and '_Pragma' makes it
  _Pragma("acc parallel loop") for (int i = 0; i < 1000; i++) u[i] += 1;
  return u[3] != 4;
}
