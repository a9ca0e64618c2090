// Two buffers take turns, chosen by a subscript.
// RUN: %{passes omp}
#include <stdlib.h>

int main(int argc, char **argv) {
  int steps = argc > 1 ? atoi(argv[1]) : 9, *buffer[2] = {calloc(8, sizeof(int)), calloc(8, sizeof(int))};
  for (int b = 0; b < 2; b++) {
    int *x = buffer[b];
#pragma omp target enter data map(to: x[0:8])
  }
  for (int step = 0; step < steps; step++) {
    int *from = buffer[step % 2], *to = buffer[(step + 1) % 2];
#pragma omp target
    for (int i = 0; i < 8; i++) to[i] = from[i] + 1;
  }
  int *result = buffer[steps % 2];
#pragma omp target update from(result[0:8])
  return result[7] != 9;
}
