/* Wrong on purpose, for `ferry sanitize` to find: an index from a table leads past the section. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int cells = 100;
  double* heat = calloc(cells + 1, sizeof *heat); /* the last is the boundary's */
  int* east = malloc(cells * sizeof *east);
  for (int i = 0; i < cells; i++) east[i] = i + 1;
  heat[cells] = 20;

  double inflow = 0;
#pragma acc parallel loop copyin(heat[0 : cells], east[0 : cells]) reduction(+ : inflow)
  for (int i = 0; i < cells; i++) inflow += heat[east[i]];
  printf("inflow = %g\n", inflow);
  free(heat);
  free(east);
  return 0;
}
