// A kernel that the program turns off only while it sets up needs no fetch, and sends what it writes.
// One that may be off later needs the fetch, and so does one whose flag is never on.
// RUN: %{maps acc} && ./a.out 1
// RUN: %{reads}
// RUN: %{maps as omp} && ./a.out 1
#include <stdlib.h>

// CHECK-LABEL: void edge
// CHECK-NOT: update self
// CHECK: update device(u[0:10]) if(!(on_device))
static void edge(int* u, int on_device) {
#pragma acc parallel loop if (on_device)
  for (int i = 0; i < 10; i++) u[i] += u[i + 10];
}

// CHECK-LABEL: void twice
// CHECK: update self(v[0:n]) if(!(on_device))
static void twice(int n, int* v, int on_device) {
#pragma acc parallel loop if (on_device)
  for (int i = 0; i < n; i++) v[i] *= 2;
}

// CHECK-LABEL: int main
int main(int argc, char** argv) {
  const int n = 5000;
  int* u = calloc(n, sizeof *u);
  int* v = calloc(n, sizeof *v);
  int* w = calloc(n, sizeof *w);
  int option = 0;
  u[17] = v[7] = 1;
  edge(u, 0);
  edge(u, 0);
  twice(n, v, 0);
  for (int step = 0; step < 3; step++) {
    edge(u, 1);
    twice(n, v, 1);
    twice(n, v, argc > 1);
    // CHECK: update self(w[0:n]) if(!(option))
#pragma acc parallel loop if (option)
    for (int i = 0; i < n; i++) w[i] += i;
  }
  const int wrong = u[7] != 5 || v[7] != 128 || w[7] != 21;
  free(u);
  free(v);
  free(w);
  return wrong;
}
