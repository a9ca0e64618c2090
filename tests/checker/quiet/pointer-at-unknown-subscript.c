// A pointer that is stored in some element leaves the numbers beside the array as they were.
// RUN: %{passes omp}
#include <stdlib.h>

struct garden { int size; double *water, *beds[4]; };

int main(int argc, char **argv) {
  struct garden g = {.size = 16, .water = calloc(16, sizeof(double))};
  g.beds[rand() > 0] = malloc(8);
  double *water = g.water;
#pragma omp target teams distribute parallel for map(tofrom: water[0:g.size])
  for (int i = 0; i < 16; i++) water[i] += 1;
  return water[0] != 1;
}
