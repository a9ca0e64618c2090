// A shape serves pointers that lie outside their blocks, on several levels, with extents from
// anywhere.
// RUN: %{each-device} %s %t
#include "harness.h"

typedef struct {
  unsigned rows;
} Sizes;

typedef struct {
  Sizes* sizes;
  double** table;     /* [1..rows][-2..columns-3] */
  double** triangle;  /* row i is [i..rows] */
  double* now;        /* [1..5] */
  double* next;       /* [1..5] */
  double* pair[2];    /* each [10..12] */
  double (*point)[3]; /* [1..2] */
} Grid;

static int columns = 7;

FERRY_SHAPE(Grid, table, 1 : self->sizes->rows, -2 : columns);
FERRY_SHAPE(Grid, triangle, 1 : self->sizes->rows,
            FERRY_INDEX(0) : self->sizes->rows - FERRY_INDEX(0) + 1);
FERRY_SHAPE(Grid, now, 1 : 5);
FERRY_SHAPE(Grid, next, 1 : 5);
FERRY_SHAPE(Grid, pair, 0 : 2, 10 : 3);
FERRY_SHAPE(Grid, point, 1 : 2);

enum { ROWS = 40 };

static Grid* new_grid(void) {
  Grid* grid = malloc(sizeof *grid);
  grid->sizes = malloc(sizeof(Sizes));
  grid->sizes->rows = ROWS;
  grid->table = (double**)malloc(ROWS * sizeof(double*)) - 1;
  grid->triangle = (double**)malloc(ROWS * sizeof(double*)) - 1;
  for (int i = 1; i <= ROWS; i++) {
    grid->table[i] = filled(columns, i) + 2;
    grid->triangle[i] = filled(ROWS - i + 1, -i) - i;
  }
  /* Five doubles end where the next block's header begins, so `next` is also the end of `now`. */
  grid->now = filled(5, 1) - 1;
  grid->next = filled(5, 2) - 1;
  for (int i = 0; i < 2; i++) grid->pair[i] = filled(3, 3 + i) - 10;
  grid->point = (double (*)[3])filled(6, 5) - 1;
  return grid;
}

static void spoil(Grid* grid) {
  for (int i = 1; i <= ROWS; i++) grid->table[i][-2] = grid->triangle[i][ROWS] = 0;
  grid->now[1] = grid->next[5] = grid->pair[1][12] = grid->point[2][2] = 0;
}

int main(void) {
  Grid* grid = new_grid();
  Grid before = *grid;
  ferry_copyin(grid);
  EXPECT(IS_PRESENT(&grid->triangle[ROWS][ROWS]) && IS_PRESENT(&grid->pair[0][10]));
  spoil(grid);
  DEVICE_ONCE(grid) {
    for (int i = 1; i <= ROWS; i++) grid->table[i][-2] += 10 * grid->triangle[i][ROWS];
    grid->next[5] += grid->now[1] + grid->pair[1][12] + grid->point[2][2];
    double* swapped = grid->now;
    grid->now = grid->next;
    grid->next = swapped;
  }
  ferry_update_host(grid, "table");
  EXPECT(grid->table[ROWS][-2] == -9 * ROWS && grid->triangle[ROWS][ROWS] == 0);
  ferry_update_host(grid);
  EXPECT(grid->now == before.next && grid->next == before.now && grid->now[5] == 12);
  ferry_update_host(grid, "triangle");
  EXPECT(grid->table == before.table && grid->triangle[ROWS][ROWS] == -ROWS);

  /* A new row comes with an update of its member. */
  free(grid->triangle[3] + 3);
  grid->triangle[3] = filled(ROWS, 77) - 3;
  ferry_update_device(grid, "triangle");
  DEVICE_ONCE(grid) grid->now[1] = grid->triangle[3][3];
  ferry_copyout(grid);
  EXPECT(grid->now[1] == 77 && grid->pair[0] == before.pair[0]);

  columns = 8;
  EXPECT_ERROR(ferry_copyin(grid), FERRY_ERROR_SHAPE, "grid->table[1]: the shape at ");
  EXPECT(strstr(last_error, "[-2:8], which needs 64 bytes, but its block has only 56"));
  columns = -1;
  EXPECT_ERROR(ferry_copyin(grid), FERRY_ERROR_SHAPE, "has a negative length");
  columns = 7;
  grid->next = (double*)0xdeadbeef0;
  EXPECT_ERROR(ferry_copyin(grid), FERRY_ERROR_SHAPE, "grid->next: the shape at ");
  EXPECT(strstr(last_error, "starts in no live block") && !IS_PRESENT(grid));
  return 0;
}
