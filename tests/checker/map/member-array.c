// A member that is an array moves whole, so a send for one element needs the others fetched. Its
// send does not stand for that of the member beside it.
// RUN: %{maps acc}
#include <stdlib.h>

typedef struct {
  double v[3], source;
  double* weight;
} Cell;

int main(void) {
  const int n = 50;
  Cell* cell = calloc(n, sizeof *cell);
  for (int c = 0; c < n; c++) cell[c].weight = calloc(2, sizeof(double));
  for (int step = 0; step < 5; step++) {
    for (int c = 0; c < n; c++) {
      if (c % 2) cell[c].v[0] = cell[c].source = step;
    }
#pragma acc parallel loop
    for (int c = 0; c < n; c++) cell[c].v[2] += cell[c].v[0] + cell[c].source + cell[c].weight[1];
  }
  return cell[7].v[2] != 20;
}
