// Where the host picks some elements of a graph, by a list or a range, only those move.
// RUN: %{maps acc}
// RUN: %{reads}
#include <stdlib.h>

enum { kVariables = 3 };

typedef struct {
  double* state;
  double height, slope[2];
} Cell;

typedef struct {
  int cells, ghosts;
  Cell* cell;
  int* border;
} Mesh;

static void step(Mesh* mesh) {
#pragma acc parallel loop
  for (int c = 0; c < mesh->cells + mesh->ghosts; c++) {
    for (int v = 0; v < kVariables; v++) mesh->cell[c].state[v] += 1;
    mesh->cell[c].height += mesh->cell[c].state[2];
    mesh->cell[c].slope[1] += mesh->cell[c].slope[0];
  }
}

static void exchange(Mesh* mesh, double* buffer) {
  for (int g = 0; g < mesh->ghosts; g++) {
    const Cell* cell = &mesh->cell[mesh->border[g]];
    for (int v = 0; v < kVariables; v++) buffer[g * kVariables + v] = cell->state[v];
  }
  for (int g = 0; g < mesh->ghosts; g++) {
    for (int v = 0; v < kVariables; v++)
      mesh->cell[mesh->cells + g].state[v] = buffer[g * kVariables + v];
  }
}

int main(void) {
  const int cells = 200, ghosts = 4;
  Mesh mesh = {cells, ghosts, calloc(cells + ghosts, sizeof(Cell)), malloc(ghosts * sizeof(int))};
  for (int c = 0; c < cells + ghosts; c++) {
    mesh.cell[c].state = malloc(kVariables * sizeof(double));
    for (int v = 0; v < kVariables; v++) mesh.cell[c].state[v] = c;
  }
  for (int g = 0; g < ghosts; g++) mesh.border[g] = 150 - 7 * g;
  double buffer[4 * kVariables], probe = 0;
  for (int round = 0; round < 5; round++) {
    step(&mesh);
    // CHECK: ferry_update_host(&mesh, "cell[i].state", ferry_list(mesh.border, ghosts));
    // CHECK-NEXT: exchange(&mesh, buffer);
    // CHECK-NEXT: ferry_update_device(&mesh, "cell[i].state", ferry_range(cells, ghosts));
    exchange(&mesh, buffer);
    // CHECK: ferry_update_host(&mesh, "cell[i].height", ferry_range(cells + 1, 1));
    probe += mesh.cell[cells + 1].height;
    mesh.cell[9].slope[0] = round;
  }
  double slopes = 0;
  for (int c = 0; c < cells; c++) slopes += mesh.cell[c].slope[1];
  return probe != 5 * 202 + 10 * 143 + 30 || slopes != 6;
}
