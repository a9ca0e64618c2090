// A size that only the run tells may be zero or less, whichever way the array is mapped.
// RUN: %{maps acc} && ./a.out 0 && ./a.out 1 && ./a.out -3
// RUN: %{reads}
// RUN: %{maps as omp} && ./a.out 0 && ./a.out 1 && ./a.out -3
// RUN: grep -v OMP %t/no-elements.c | FileCheck %s --check-prefix=OMP
#include <stdlib.h>

typedef struct {
  double* u;
} Field;

typedef struct {
  double* state;
} Cell;

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 3000;
  // CHECK: enter data copyin(u[0:n]) if(n > 0)
  // OMP: enter data map(to: u[0:n]) if(u)
  double* u = calloc(n, sizeof *u);
  double* inner = calloc(n - 2, sizeof *inner);
  Field field = {calloc(n, sizeof(double))};
  Cell* cell = calloc(n, sizeof *cell);
  for (int i = 0; i < n; i++) cell[i].state = calloc(2, sizeof(double));
  double total = 0;
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
      u[i] += 1;
      field.u[i] += 1;
      cell[i].state[1] += 1;
      if (i > 1) inner[i - 2] += 1;
    }
    for (int i = 0; i < n; i++) total += u[i] + field.u[i] + cell[i].state[1];
    for (int i = 0; i < n - 2; i++) total += inner[i];
  }
  for (int i = 0; i < n; i++) free(cell[i].state);
  free(cell);
  free(field.u);
  free(inner);
  free(u);
  return total != 18 * (n > 0 ? n : 0) + 6 * (n > 2 ? n - 2 : 0);
}
