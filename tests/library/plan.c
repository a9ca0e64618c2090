// The plan names what would move and what would not, with no device.
// RUN: gcc -g %s %{checked-libferry} -o %t
// RUN: %t | FileCheck %s --match-full-lines
// RUN: %t picture | dot -Tsvg | FileCheck %s --check-prefix=PICTURE
#include "harness.h"

typedef struct Cell Cell;
typedef struct Particle {
  struct Particle* next;
  float* path;
} Particle;

struct Cell {
  double* state;
  Cell* neighbour[2];
};

typedef struct {
  Cell* cell;
  Particle* first;
  double** rows;
  double* scratch;
  char* name;
  FILE* log;
  double* from_one;
} Mesh;

FERRY_SHAPE(Mesh, rows, 0 : 2, 1 : 1000);
FERRY_POLICY(Mesh, scratch, create);
FERRY_POLICY(Mesh, name, skip);

static Mesh* new_mesh(void) {
  Mesh* mesh = calloc(1, sizeof *mesh);
  mesh->cell = malloc(3 * sizeof(Cell));
  for (int i = 0; i < 3; i++) mesh->cell[i] = (Cell){filled(5, 0), {mesh->cell, &mesh->cell[i]}};
  for (int i = 0; i < 4; i++) {
    Particle* added = malloc(sizeof *added);
    *added = (Particle){mesh->first, calloc(2, sizeof(float))};
    mesh->first = added;
  }
  mesh->rows = malloc(2 * sizeof(double*));
  for (int i = 0; i < 2; i++) mesh->rows[i] = filled(1000, 0) - 1;
  mesh->scratch = filled(10, 0);
  mesh->log = stdout;
  mesh->from_one = filled(1 << 20, 0) - 1;
  return mesh;
}

// CHECK:      member points at pointers blocks bytes
// CHECK-NEXT: mesh Mesh 1 56
// CHECK-NEXT: mesh->cell Cell 1 1 72
// CHECK-NEXT: mesh->cell[].state double 3 3 120
// CHECK-NEXT: mesh->cell[].neighbour[] Cell 6 0 0
// CHECK-NEXT: mesh->first Particle 1 1 16
// CHECK-NEXT: mesh->first->next Particle 3 3 48
// CHECK-NEXT: mesh->first->path float 4 4 32
// CHECK-NEXT: mesh->rows double* 1 1 16 shape
// CHECK-NEXT: mesh->rows[] double 2 2 16,000 shape
// CHECK-NEXT: mesh->scratch double 1 1 80 create
// CHECK-NEXT: mesh->from_one double 1 1 8,388,608
// CHECK-NEXT: total 23 18 8,405,048
// CHECK-NEXT: ferry: not followed: mesh->log: a handle
// CHECK-NEXT: ferry: not followed: mesh->name: skipped by its policy

// PICTURE-DAG: >&amp;meshes[&quot;\&quot;&lt;&quot;[2]]<
// PICTURE-DAG: >Particle<
// PICTURE-DAG: >4 blocks, 64 bytes<
// PICTURE-DAG: >neighbour[]<
// PICTURE-DAG: >(create)<
// PICTURE-DAG: >a handle<
int main(int argc, char** argv) {
  (void)argv;
  Mesh* mesh = new_mesh();
  const Mesh* meshes = mesh;
  if (argc > 1) return ferry_draw_plan(&meshes["\"<"[2]], stdout);
  return ferry_print_plan(mesh, stdout);
}
