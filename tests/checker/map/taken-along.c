// A fetch must not undo a change that no kernel needs: in the other buffer of a swap, or in another
// element of a member.
// RUN: %{maps acc}
#include <stdlib.h>

typedef struct {
  double v[3];
  double* weight;
} Cell;

int main(int argc, char** argv) {
  const int n = 50;
  double* u = calloc(n, sizeof *u);
  double* v = calloc(n, sizeof *v);
  Cell* cell = calloc(n, sizeof *cell);
  for (int c = 0; c < n; c++) cell[c].weight = calloc(2, sizeof(double));
#pragma acc parallel loop
  for (int c = 0; c < n; c++) {
    u[c] = v[c] + 1;
    cell[c].v[2] = cell[c].weight[1] + 2;
  }
  v[7] = 3;
  for (int c = 0; c < n; c++) cell[c].v[0] = 4;
  const double* shown = argc > 1 && argv[1] ? u : v;
  double total = 0;
  for (int c = 0; c < n; c++) total += shown[c] + cell[c].v[2] + cell[c].v[0];
  return total != 303;
}
