// The program turns a kernel off while it sets up, so those launches are host code like any other.
// With one launch in doubt, all need the updates beside the kernel.
// RUN: %{maps acc} && ./a.out 1
// RUN: %{reads}
// RUN: %{maps as omp} && ./a.out 1
#include <stdlib.h>

// CHECK-LABEL: void shift
// CHECK-NOT: update
static void shift(int n, int* u, int on_device) {
#pragma acc parallel loop if (on_device)
  for (int i = 0; i < n; i++) u[i] += i;
}

// CHECK-LABEL: void twice
// CHECK: update self(v[0:n]) if(!(on_device))
static void twice(int n, int* v, int on_device) {
#pragma acc parallel loop if (on_device)
  for (int i = 0; i < n; i++) v[i] *= 2;
}

int main(int argc, char** argv) {
  const int n = 1000;
  int* u = calloc(n, sizeof *u);
  int* v = calloc(n, sizeof *v);
  v[7] = 1;
  shift(n, u, 0);
  twice(n, v, 0);
  for (int step = 0; step < 3; step++) {
    shift(n, u, 1);
    twice(n, v, 1);
    shift(n, u, 0);
    twice(n, v, argc > 1);
  }
  shift(n, u, 1);
  const int wrong = u[n - 1] != 8 * (n - 1) || v[7] != 128;
  free(u);
  free(v);
  return wrong;
}
