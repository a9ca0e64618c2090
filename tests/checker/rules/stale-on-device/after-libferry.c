// Blocks that libferry sent are as separate from the host's as any.
// RUN: %{finds}
// RUN: %{breaks acc}
// RUN: %{fixes acc}
#include <ferry.h>
#include <stdlib.h>

struct cell { int *state; };
struct mesh { int n; struct cell *cell; };

int main(void) {
  struct mesh *mesh = malloc(sizeof *mesh);
  mesh->n = 10;
  mesh->cell = malloc(mesh->n * sizeof *mesh->cell);
  for (int i = 0; i < mesh->n; i++) mesh->cell[i].state = calloc(3, sizeof(int));
  ferry_copyin(mesh);
  for (int i = 0; i < mesh->n; i++) mesh->cell[i].state[2] = i;
  int sum = 0;
#pragma acc parallel loop present(mesh[0:1]) reduction(+: sum)
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
  for (int i = 0; i < mesh->n; i++) sum += mesh->cell[i].state[2];
  ferry_delete(mesh);
  return sum != 45;
}
