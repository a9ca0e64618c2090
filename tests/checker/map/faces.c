// Of a flat array, only the edge or face that the host's loops come to is moved.
// RUN: %{maps acc} && ./a.out 2 5 && ./a.out 1 1 && ./a.out 5 1
// RUN: %{reads}
#include <stdlib.h>

int main(int argc, char** argv) {
  const int nx = argc > 1 ? atoi(argv[1]) : 20, ny = argc > 2 ? atoi(argv[2]) : 30, nz = 40;
  if (nx < 1 || ny < 1) return 1;
  double* u = calloc(nx * ny * nz, sizeof *u);
  double total = 0;
  for (int step = 0; step < 3; step++) {
    // CHECK: update device(u[0:nx]){{$}}
    for (int i = 0; i < nx; i++) u[i] = 10;
#pragma acc parallel loop
    for (int c = 0; c < nx * ny * nz; c++) u[c] += 1;
    // CHECK: update self(u[{{.*}}]) if(ny > 2 && nx > 2)
    for (int j = 1; j < ny - 1; j++) {
      for (int i = 1; i < nx - 1; i++) total += u[(3 * ny + j) * nx + i];
    }
  }
  return total != (nx > 2 && ny > 2 ? 6 * (nx - 2) * (ny - 2) : 0) || u[0] != 11;
}
