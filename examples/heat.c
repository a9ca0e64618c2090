/* Heat spreads over a mesh whose cells and walls point at each other, and each own small arrays.
 * ferry_copyin and ferry_copyout are all that it takes to solve it on a device. */
#include <ferry.h>
#include <math.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 400, LAYERS = 3, STEPS = 50 };

typedef struct Cell Cell;

typedef struct {
  Cell* from;
  Cell* to;
  double* flow; /* for each layer */
} Wall;

struct Cell {
  double* heat; /* for each layer */
  Wall* in[2];
  Wall* out[2];
};

typedef struct {
  int cells;
  int walls;
  Cell* cell;
  Wall* wall;
} Mesh;

static void join(Wall* wall, Cell* from, Cell* to, int direction) {
  *wall = (Wall){from, to, calloc(LAYERS, sizeof(double))};
  from->out[direction] = wall;
  to->in[direction] = wall;
}

/* The mesh wraps around at its edges, and one stripe of it is hot. */
static Mesh* build_mesh(void) {
  int cells = SIDE * SIDE;
  Mesh* mesh = malloc(sizeof *mesh);
  *mesh = (Mesh){cells, 2 * cells, calloc(cells, sizeof(Cell)), calloc(2 * cells, sizeof(Wall))};
  for (int c = 0; c < cells; c++) {
    Cell* cell = &mesh->cell[c];
    cell->heat = calloc(LAYERS, sizeof(double));
    for (int k = 0; k < LAYERS; k++) cell->heat[k] = c % SIDE < 10 ? 100.0 * (k + 1) : 0;
    join(&mesh->wall[2 * c], cell, &mesh->cell[c - c % SIDE + (c + 1) % SIDE], 0);
    join(&mesh->wall[2 * c + 1], cell, &mesh->cell[(c + SIDE) % cells], 1);
  }
  return mesh;
}

static void step(Mesh* mesh, int on_device) {
  int cells = mesh->cells;
  int walls = mesh->walls;
#pragma acc parallel loop gang vector present(mesh[0 : 1]) if (on_device)
  for (int w = 0; w < walls; w++) {
    Wall* wall = &mesh->wall[w];
    for (int k = 0; k < LAYERS; k++) wall->flow[k] = (wall->from->heat[k] - wall->to->heat[k]) / 8;
  }
#pragma acc parallel loop gang vector present(mesh[0 : 1]) if (on_device)
  for (int c = 0; c < cells; c++) {
    Cell* cell = &mesh->cell[c];
    for (int d = 0; d < 2; d++) {
      for (int k = 0; k < LAYERS; k++)
        cell->heat[k] += cell->in[d]->flow[k] - cell->out[d]->flow[k];
    }
  }
}

static double largest_difference(const Mesh* a, const Mesh* b) {
  double largest = 0;
  for (int c = 0; c < a->cells; c++) {
    for (int k = 0; k < LAYERS; k++) {
      largest = fmax(largest, fabs(a->cell[c].heat[k] - b->cell[c].heat[k]));
    }
  }
  return largest;
}

int main(void) {
  acc_device_t type = acc_get_device_type();
  if (type == acc_device_host) {
    fprintf(stderr, "There is no device. Run this program with `ferry run`.\n");
    return 1;
  }
  Mesh* mesh = build_mesh();
  printf("Solving %d cells, in %d allocations, on %s\n", mesh->cells, mesh->cells + mesh->walls + 3,
         acc_get_property_string(0, type, acc_property_name));

  ferry_copyin(mesh);
  for (int i = 0; i < STEPS; i++) step(mesh, 1);
  ferry_copyout(mesh);

  Mesh* reference = build_mesh();
  for (int i = 0; i < STEPS; i++) step(reference, 0);
  int matches = largest_difference(mesh, reference) < 1e-9;
  printf("After %d steps, the device's result %s the host's\n", STEPS,
         matches ? "matches" : "differs from");
  return !matches;
}
