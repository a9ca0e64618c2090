// Jacobi's five-point stencil on a square grid. Usage: stencil SIDE STEPS
#include <stdio.h>
#include <stdlib.h>

#ifndef QUEUE
#define QUEUE
#endif

static void relax(const double* from, double* to, long side) {
#pragma acc parallel loop present(from[0 : side * side], to[0 : side * side]) QUEUE
  for (long row = 1; row < side - 1; row++) {
    for (long column = 1; column < side - 1; column++) {
      const long cell = row * side + column;
      to[cell] = 0.25 * (from[cell - 1] + from[cell + 1] + from[cell - side] + from[cell + side]);
    }
  }
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const long side = strtol(argv[1], NULL, 10);
  const long steps = strtol(argv[2], NULL, 10);
  const long cells = side * side;
  double* grid = malloc(cells * sizeof *grid);
  double* spare = malloc(cells * sizeof *spare);
  for (long cell = 0; cell < cells; cell++) grid[cell] = spare[cell] = 1 + (double)(cell % 7);

#pragma acc data copy(grid[0 : cells]) copyin(spare[0 : cells])
  for (long step = 0; step < steps; step += 2) {
    relax(grid, spare, side);
    relax(spare, grid, side);
#pragma acc wait
  }

  double sum = 0;
  for (long cell = 0; cell < cells; cell++) sum += grid[cell];
  printf("%.12g\n", sum);
  free(grid);
  free(spare);
  return 0;
}
