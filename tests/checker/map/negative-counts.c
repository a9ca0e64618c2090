// The bounds of the host's loops may cross, and a stride may run backwards.
// RUN: %{maps acc} && ./a.out 0 && ./a.out -4
// RUN: %{reads}
// RUN: %{maps as omp} && ./a.out 0 && ./a.out -4
#include <stdlib.h>

typedef struct {
  double* state;
} Cell;

int main(int argc, char** argv) {
  const int n = 4000, count = argc > 1 ? atoi(argv[1]) : 3, border[] = {5, 50, 500};
  const size_t first = 10, last = 10 + count;
  const int direction = argc > 2 ? 1 : -1;
  double* u = calloc(n, sizeof *u);
  double* w = calloc(n, sizeof *w);
  Cell* cell = calloc(n, sizeof *cell);
  for (int c = 0; c < n; c++) cell[c].state = calloc(1, sizeof(double));
  double total = 0;
  for (int step = 0; step < 2; step++) {
#pragma acc parallel loop
    for (int c = 0; c < n; c++) u[c] = cell[c].state[0] += 1;
    // CHECK: if (count > 0) ferry_update_host(cell, "[i].state", ferry_list(border, count));
    for (int b = 0; b < count; b++) total += cell[border[b]].state[0];
    // CHECK: update self(u[first:last - first]) if(last > first)
    for (size_t c = first; c < last; c++) total += u[c];
  }
#pragma acc parallel loop
  for (int i = 0; i < 9; i++) w[100 + i * direction] = 1;
  return total != (count > 0 ? 18 : 0) || w[99] != 1;
}
