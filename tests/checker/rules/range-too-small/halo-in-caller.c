// The mapping is made in one function and overrun in another, under another name.
// RUN: %{finds}
// RUN: %{breaks acc}
// RUN: %{fixes acc}
#include <stdlib.h>

static void smooth(const double *in, double *out, int cells) {
#pragma acc parallel loop present(in[0:1], out[0:1])
  for (int i = 1; i <= cells; i++) out[i] = (in[i - 1] + in[i + 1]) / 2;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 32;
  double *u = malloc((n + 2) * sizeof *u), *v = calloc(n + 2, sizeof *v);
  for (int i = 0; i < n + 2; i++) u[i] = i;
// CHECK: :[[@LINE+1]]:{{.*}} [range-too-small]
#pragma acc enter data copyin(u[0:n]) copyin(v[0:n + 2])
  smooth(u, v, n);
#pragma acc exit data delete(u[0:n]) copyout(v[0:n + 2])
  return v[n] != n;
}
