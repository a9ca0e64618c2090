/* A struct on the stack holds two four-level tables whose extents are kept somewhere else. */
// RUN: %{each-device} %s %t
#include "harness.h"

typedef struct {
  double ****by_field, ****by_point;
} Solution;
static int extent[3];

static double**** table(int a, int b, int c, int d) {
  double**** t = malloc(a * sizeof *t);
  double*** planes = malloc(a * b * sizeof *planes);
  double** rows = malloc(a * b * c * sizeof *rows);
  double* values = calloc(a * b * c * d, sizeof *values);
  for (int i = 0; i < a; i++) t[i] = planes + i * b;
  for (int i = 0; i < a * b; i++) planes[i] = rows + i * c;
  for (int i = 0; i < a * b * c; i++) rows[i] = values + i * d;
  return t;
}

static void transpose(double**** from, double**** to, int fields) {
  int nz = extent[2], ny = extent[1], nx = extent[0];
#ifdef _OPENACC
#pragma acc parallel loop collapse(3) present(from[0 : fields], to[0 : nz])
#else
#pragma omp target teams distribute parallel for collapse(3)
#endif
  for (int z = 0; z < nz; z++)
    for (int y = 0; y < ny; y++)
      for (int x = 0; x < nx; x++)
        for (int f = 0; f < fields; f++) to[z][y][x][f] = 2 * from[f][z][y][x];
}

#define EACH_VALUE                        \
  for (int f = 0; f < fields; f++)        \
    for (int z = 0; z < extent[2]; z++)   \
      for (int y = 0; y < extent[1]; y++) \
        for (int x = 0; x < extent[0]; x++)

int main(int argc, char** argv) {
  (void)argv;
  int fields = 4 + argc;
  extent[0] = 30 + argc, extent[1] = 20, extent[2] = 10;
  Solution s = {table(fields, extent[2], extent[1], extent[0]),
                table(extent[2], extent[1], extent[0], fields)};
  EACH_VALUE s.by_field[f][z][y][x] = f + 10 * z + 100 * y + 10000 * x;

  ferry_copyin(&s);
  EACH_VALUE s.by_field[f][z][y][x] = -1;
  transpose(s.by_field, s.by_point, fields);
  EXPECT(s.by_point[1][1][1][1] == 0);
  ferry_copyout(&s);

  EACH_VALUE EXPECT(s.by_point[z][y][x][f] == 2 * (f + 10 * z + 100 * y + 10000 * x));
  return 0;
}
