// libferry sends a graph, and brings back one member of it.
// RUN: %{passes acc}
#include <ferry.h>
#include <stdlib.h>

struct cell { int *state; struct cell *left; };
struct mesh { int n; struct cell *cell; };

int main(void) {
  struct mesh mesh = {10, malloc(10 * sizeof(struct cell))};
  for (int i = 0; i < mesh.n; i++) mesh.cell[i] = (struct cell){calloc(2, sizeof(int)), &mesh.cell[(i + 9) % 10]};
  ferry_copyin(&mesh);
#pragma acc parallel loop present(mesh)
  for (int i = 0; i < mesh.n; i++) mesh.cell[i].state[0] = mesh.cell[i].left->state[1] + 4;
  ferry_update_host(&mesh, "cell.state");
  int sum = 0;
  for (int i = 0; i < mesh.n; i++) sum += mesh.cell[i].state[0];
  ferry_delete(&mesh);
  for (int i = 0; i < mesh.n; i++) free(mesh.cell[i].state);
  free(mesh.cell);
  return sum != 40;
}
