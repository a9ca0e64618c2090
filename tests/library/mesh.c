/* A finite-volume mesh: cells and faces point at each other, and each owns small arrays. */
// RUN: %{each-device} %s %t
#include "harness.h"

typedef struct Cell Cell;
typedef struct {
  double *flux_in, *flux_out;
  Cell *behind, *ahead;
} Face;
struct Cell {
  int id;
  double width;
  double* state;
  Face *west, *east;
};
typedef struct {
  int fields;
  double dt;
} Settings;
typedef struct {
  int cells;
  Cell* cell;
  Face* face;
  Settings* settings;
} Mesh;

static Mesh* build(int cells, int fields) {
  Mesh* m = malloc(sizeof *m);
  m->settings = malloc(sizeof *m->settings);
  *m->settings = (Settings){fields, 0.5};
  m->cells = cells;
  m->cell = malloc(cells * sizeof *m->cell);
  m->face = malloc((cells + 1) * sizeof *m->face);
  for (int f = 0; f <= cells; f++)
    m->face[f] = (Face){filled(fields, f), filled(fields, 3 * f), f ? &m->cell[f - 1] : NULL,
                        f < cells ? &m->cell[f] : NULL};
  for (int c = 0; c < cells; c++)
    m->cell[c] = (Cell){c, 2.0, filled(fields, 100), &m->face[c], &m->face[c + 1]};
  return m;
}

static void step(Mesh* m) {
  int cells = m->cells;
  DEVICE_LOOP(m)
  for (int c = 0; c < cells; c++) {
    Cell* cell = m->cell[c].east->behind;
    for (int k = 0; k < m->settings->fields; k++)
      cell->state[k] -=
          m->settings->dt * (cell->east->flux_out[k] - cell->west->flux_in[k]) / cell->width;
  }
}

int main(void) {
  enum { CELLS = 20000, FIELDS = 5 };
  Mesh* m = build(CELLS, FIELDS);
  double* state = m->cell[9].state;

  ferry_copyin(m);
  EXPECT(IS_PRESENT(state));
  for (int f = 0; f <= CELLS; f++) memset(m->face[f].flux_out, 0, FIELDS * sizeof(double));
  step(m);
  EXPECT(state[0] == 100);

  ferry_update_host(m, "cell.state");
  EXPECT(state[0] == 100 - (2 * 9 + 3) / 4.0);
  EXPECT(m->face[9].flux_out[0] == 0);

  state[1] = -7;
  UPDATE_DEVICE(state [0:FIELDS])
  step(m);
  ferry_copyout(m);

  EXPECT(!IS_PRESENT(state));
  EXPECT(m->cell[9].state == state && m->cell[9].east->behind == &m->cell[9]);
  EXPECT(state[1] == -7 - (2 * 9 + 3) / 4.0);
  for (int c = 0; c < CELLS; c++) EXPECT(m->cell[c].state[4] == 100 - (2 * c + 3) / 2.0);
  return 0;
}
