// One flag decides every directive, and a remainder decides both the update and the read.
// RUN: %{passes acc}
#include <stdlib.h>

int main(int argc, char **argv) {
  int gpu = argc > 1 ? atoi(argv[1]) : 1, n = 8, seen = 0, *x = calloc(n, sizeof *x);
  if (gpu) {
#pragma acc enter data copyin(x[0:n])
  }
  for (int step = 1; step <= 20; step++) {
#pragma acc parallel loop present(x[0:n]) if(gpu)
    for (int i = 0; i < n; i++) x[i]++;
#pragma acc update self(x[0:n]) if(gpu && step % 5 == 0)
    if (step % 5 == 0) seen += x[0];
  }
#pragma acc exit data copyout(x[0:n]) if(gpu)
  free(x);
  return seen != 50;
}
