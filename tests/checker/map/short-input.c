// The file has fewer numbers than are asked for, and the others keep what a kernel gave them.
// RUN: %{maps acc}
#include <stdio.h>

int main(void) {
  double u[4], first = 7;
#pragma acc parallel loop
  for (int i = 0; i < 4; i++) u[i] = i;
  FILE* file = fmemopen(&first, sizeof first, "r");
  if (fread(u, sizeof *u, 4, file) != 1) return 1;
#pragma acc parallel loop
  for (int i = 0; i < 4; i++) u[i] += 1;
  return u[0] != 8 || u[3] != 4;
}
