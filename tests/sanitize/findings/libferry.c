// libferry's copies are followed block by block.
// RUN: %{both acc-ferry} && %{both omp-ferry} && %{both clang-ferry}
#include <ferry.h>
#include <stdlib.h>

struct Cell {
  double* state;
  struct Cell* next;
};

struct Mesh {
  double step;
  struct Cell* cell;
};

static void advance(struct Mesh* mesh) {
#pragma acc parallel loop present(mesh[0 : 1])
#pragma omp target teams distribute
  for (int i = 0; i < 3; i++) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: the device reads an old value of 'mesh->step' [stale-on-device]
    mesh->cell[i].next->state[1] += mesh->step;
  }
}

int main(void) {
  struct Mesh* mesh = malloc(sizeof *mesh);
  *mesh = (struct Mesh){1, malloc(3 * sizeof(struct Cell))};
  for (int i = 0; i < 3; i++)
    mesh->cell[i] = (struct Cell){calloc(2, sizeof(double)), &mesh->cell[(i + 1) % 3]};
  ferry_copyin(mesh);
  advance(mesh);
#ifndef WRONG
  ferry_update_host(mesh, "cell.state");
#endif
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: the host reads an old value of 'mesh->cell[2].state[1]' [stale-on-host]
  const double first = mesh->cell[2].state[1];
  mesh->step = 2;
#ifndef WRONG
  ferry_update_device(mesh);
#endif
  advance(mesh);
  ferry_copyout(mesh);
  if (mesh->step != 2) abort();
  return first == 1 && mesh->cell[0].next->state[1] == 3 ? 0 : 3;
}
