// Loops with no rounds, as on a rank with no neighbour: their sections are empty, and their subscripts
// mean nothing.
// RUN: %{maps acc}
// RUN: %{reads}
#include <stdlib.h>

typedef struct {
  double* state;
  double height;
} Cell;

int main(int argc, char** argv) {
  const int n = 2000, none = argc - 1, owner = argv[0] ? -argc : 0;
  double* u = calloc(n, sizeof *u);
  Cell* cell = calloc(n, sizeof *cell);
  for (int c = 0; c < n; c++) cell[c].state = calloc(4, sizeof(double));
  double total = 0;
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
    for (int c = 0; c < n; c++) {
      u[c] += 1;
      cell[c].height += cell[c].state[1] += 1;
    }
    for (int k = 0; k < none; k++) total += cell[owner].state[k] + cell[owner].height;
    total += u[(step - 1) & 255];
  }
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
    for (int c = 0; c < n; c++) u[c] += 1;
    // CHECK: update self(u[5:argc]) if(argc > 0)
    for (int k = 0; k < argc; k++) total += u[5 + k];
  }
  return total != 21;
}
