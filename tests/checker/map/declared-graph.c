// A routine reaches its data through a global struct, which is declared and is the root of a graph.
// RUN: %{maps acc} && gcc -g -fopenacc -foffload=disable declared-graph.c %{libferry} && ferry run ./a.out
// RUN: %{reads}
// RUN: %{maps as omp}
#include <stdlib.h>

struct Table {
  double scale;
  double* weight;
} table;

static double weight_of(int i) {
  return table.scale * table.weight[i];
}

int main(void) {
  // CHECK: ferry_{{.*}}(&table
  table.weight = calloc(3000, sizeof(double));
  double total = 0;
  for (int step = 0; step < 3; step++) {
    table.weight[step] = 1;
    table.scale = step + 1;
#pragma acc parallel loop reduction(+ : total)
    for (int i = 0; i < 3000; i++) total += weight_of(i);
  }
  free(table.weight);
  return total != 1 + 4 + 9;
}
