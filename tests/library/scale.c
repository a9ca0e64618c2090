// A fragmented graph is present block by block, and an update of a member moves little but that.
// RUN: %{each-device} %s %t
// RUN: gcc %{acc} %s %{checked-libferry} -o %t && env FERRY_LOG=1 ferry run %t 2>&1 | FileCheck %s
#include "harness.h"

enum { CELLS = 60000 };

typedef struct {
  double* first;
  double* second;
  double pressure;
  double unmoved[9];
} Cell;

typedef struct {
  Cell* cell;
  double* small;
} Mesh;

int main(void) {
  Mesh* mesh = malloc(sizeof *mesh);
  *mesh = (Mesh){calloc(CELLS, sizeof(Cell)), filled(100, 0)};
  double** between = malloc(CELLS * sizeof *between);
  for (int i = 0; i < CELLS; i++) {
    mesh->cell[i].first = filled(3, 1);
    mesh->cell[i].second = filled(3, 2);
    between[i] = filled(3, 0);
  }
  ferry_copyin(mesh);
  for (int i = 0; i < CELLS; i++) {
    EXPECT(IS_PRESENT(mesh->cell[i].first) && IS_PRESENT(mesh->cell[i].second + 2));
    EXPECT(!IS_PRESENT(between[i]));
  }

  // CHECK: ferry_update_device(mesh) of small: 808 bytes to the device, 0 to the host
  ferry_update_device(mesh, "small");

  /* These members lie among others, which must stay as each side has them. */
  for (int i = 0; i < CELLS; i++) {
    Cell* cell = &mesh->cell[i];
    cell->pressure = cell->first[2] = i;
    cell->unmoved[0] = cell->second[0] = between[i][0] = -1;
  }
  ferry_update_device(mesh, "cell.first,cell.pressure");
  DEVICE_LOOP(mesh)
  for (int i = 0; i < CELLS; i++) {
    Cell* cell = &mesh->cell[i];
    cell->pressure += cell->unmoved[0] + cell->second[0];
    cell->first[0] = cell->first[2] + 5;
  }
  ferry_update_host(mesh, "cell.first,cell.pressure");
  for (int i = 0; i < CELLS; i++) {
    const Cell* cell = &mesh->cell[i];
    EXPECT(cell->pressure == i + 2 && cell->first[0] == i + 5);
    EXPECT(cell->unmoved[0] == -1 && cell->second[0] == -1 && between[i][0] == -1);
  }
  ferry_delete(mesh);
  return 0;
}
