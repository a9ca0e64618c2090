// A copy back brings what the device has changed, and destroys nothing that only the host has.
// RUN: %{each-device} %s %t
#include "harness.h"

typedef struct {
  long n;
  double* x;
} Grid;

static void add_one(Grid* grid) {
  int n = (int)grid->n;
  DEVICE_LOOP(grid)
  for (int i = 0; i < n; i++) grid->x[i] += 1;
}

static void member_as_root(void) {
  struct Model {
    Grid grid;
    long step;
    long steps;
  }* model = calloc(1, sizeof *model);
  model->grid = (Grid){10, filled(10, 1)};
  ferry_copyin(&model->grid);
  for (; model->step < 5; model->step++) add_one(&model->grid);
  ferry_update_host(&model->grid, "n");
  ferry_copyout(&model->grid);
  EXPECT(model->grid.x[9] == 6 && model->step == 5);
}

/* The host prepares each element while the others are on the device. */
static void elements_as_roots(int count) {
  Grid* patch = malloc(count * sizeof *patch);
  for (int p = 0; p < count; p++) patch[p] = (Grid){4, filled(4, 0)};
  for (int p = 0; p < 3; p++) {
    patch[p].x[0] = 10 * p;
    ferry_copyin(&patch[p]);
    add_one(&patch[p]);
  }
  for (int p = 0; p < 3; p++) {
    ferry_copyout(&patch[p]);
    EXPECT(patch[p].x[0] == 10 * p + 1);
    patch[p].x[0] = -1;
    patch[p].n = 2;
  }
  for (int p = 0; p < 3; p++) EXPECT(patch[p].x[0] == -1 && patch[p].n == 2);
}

static char* carve(char** top, size_t bytes) {
  *top += bytes;
  return *top - bytes;
}

/* The second grid is carved after the first has gone to the device. */
static void arena(size_t size, int n) {
  char* top = calloc(1, size);
  Grid* first = (Grid*)carve(&top, sizeof *first);
  *first = (Grid){n, (double*)carve(&top, n * sizeof(double))};
  double* log = (double*)carve(&top, 4 * sizeof(double));
  ferry_copyin(first);
  Grid* second = malloc(sizeof *second);
  *second = (Grid){n, (double*)carve(&top, n * sizeof(double))};
  second->x[n - 1] = 7;
  ferry_copyin(second);

  add_one(first);
  add_one(second);
  log[0] = log[1] = 3;
  first->x[0] = 20;
  ferry_update_device(first, "x");
  add_one(first);
  ferry_update_host(first, "n,x");
  EXPECT(first->x[0] == 21 && log[0] == 3 && log[1] == 3);
  ferry_copyout(second);
  EXPECT(second->x[n - 1] == 8);
  ferry_copyout(first);
  EXPECT(log[0] == 3 && log[1] == 3 && second->x[0] == 1);
}

typedef struct {
  double result;
  int label;
  int visits;
  double* own;
} Cell;

/* The device takes the even elements, and the host the odd ones and every label. */
static void both_write_one_array(int count) {
  Cell* cell = calloc(count, sizeof *cell);
  Cell** root = malloc(sizeof(Cell*));
  *root = cell;
  ferry_copyin(root);
  for (int round = 1; round <= 2; round++) {
    DEVICE_LOOP(root)
    for (int i = 0; i < count; i += 2) (*root)[i].visits++;
    for (int i = 0; i < count; i++) cell[i].label = round;
    for (int i = 1; i < count; i += 2) cell[i].visits = -round;
    ferry_update_host(root);
    for (int i = 0; i < count; i++) {
      EXPECT(cell[i].label == round && cell[i].visits == (i % 2 ? -round : round));
    }
  }

  /* A member that the host has cleared for new results comes back in all the elements. */
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < count; i++) cell[i].result = -1;
    DEVICE_ONCE(root)(*root)[count - 1].result = 5;
    ferry_update_host(root);
    EXPECT(cell[0].result == 0 && cell[count - 1].result == 5 && cell[0].label == 2);
  }
  ferry_delete(root);
}

static void changed_array_comes_whole(int n) {
  Grid grid = {n, filled(n, 0)};
  Grid* root = &grid;
  ferry_copyin(root);
  grid.x[0] = -1;
  ferry_update_host(root);
  EXPECT(grid.x[0] == -1);

  for (int value = 1; value >= 0; value--) {
    DEVICE_ONCE(root) root->x[n - 1] = value;
    grid.x[0] = -1;
    ferry_update_host(root);
    EXPECT(grid.x[0] == 0 && grid.x[n - 1] == value);
  }
  ferry_update_device(root, "x");
  grid.x[0] = -1;
  ferry_update_host(root);
  EXPECT(grid.x[0] == -1);
  ferry_update_host(root, "x");
  EXPECT(grid.x[0] == 0);
  grid.x[0] = -2;
  ferry_copyout(root);
  EXPECT(grid.x[0] == -2);
}

static void rows_of_one_block(int length) {
  double* data = filled(3 * length, 0);
  double** row = malloc(3 * sizeof *row);
  for (int i = 0; i < 3; i++) row[i] = data + i * length;
  ferry_copyin(row);
  DEVICE_ONCE(row) row[1][0] = 1;
  row[0][length - 1] = row[1][length - 1] = row[2][0] = -1;
  ferry_copyout(row);
  EXPECT(row[0][length - 1] == -1 && row[1][length - 1] == 0 && row[2][0] == -1);
}

static void dangling(void) {
  struct {
    Grid grid;
    double* setup;
  }* solver = malloc(sizeof *solver);
  solver->grid = (Grid){3, filled(3, 0)};
  solver->setup = filled(10, 0);
  free(solver->setup);
  double* volatile residuals = filled(10, 0);
  ferry_copyin(solver);
  add_one(&solver->grid);
  residuals[0] = 9;
  ferry_copyout(solver);
  EXPECT(residuals[0] == 9 && solver->grid.x[2] == 1);
}

static void link_between_roots(void) {
  Grid* taker = calloc(1, sizeof *taker);
  Grid* giver = malloc(sizeof *giver);
  *giver = (Grid){5, filled(5, 7)};
  ferry_copyin(taker);
  ferry_copyin(giver);
#pragma acc serial present(taker[0 : 1], giver[0 : 1])
#pragma omp target
  *taker = *giver;
  ferry_copyout(giver);
  DEVICE_ONCE(taker) taker->x[4]++;
  ferry_copyout(taker);
  EXPECT(taker->x == giver->x && taker->x[4] == 8 && !IS_PRESENT(giver->x));
}

static void first_member_of_a_global(void) {
  static struct {
    double field[8];
    long step;
  } common;
  Grid grid = {8, common.field};
  ferry_copyin(&grid);
  for (; common.step < 3; common.step++) add_one(&grid);
  ferry_copyout(&grid);
  EXPECT(common.field[7] == 3 && common.step == 3);
}

static void bit_fields(void) {
  typedef struct {
    unsigned hit : 1, level : 6;
  } Flags;
  struct {
    long count;
    Flags cell[];
  }* table = calloc(1, sizeof *table + 20 * sizeof(Flags));
  ferry_copyin(table);
  DEVICE_ONCE(table) table->cell[9].hit = 1;
  table->cell[9].level = 5;
  EXPECT(!table->cell[9].hit);
  ferry_copyout(table);
  EXPECT(table->cell[9].hit && table->cell[9].level == 5);
}

int main(void) {
  first_member_of_a_global();
  bit_fields();
  member_as_root();
  elements_as_roots(3);
  elements_as_roots(1000);
  arena(4096, 10);
  arena(8 << 20, 200000);
  both_write_one_array(40);
  both_write_one_array(200000);
  changed_array_comes_whole(5);
  changed_array_comes_whole(400000);
  rows_of_one_block(4);
  rows_of_one_block(5000);
  dangling();
  link_between_roots();
  return 0;
}
