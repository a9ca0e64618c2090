// A size needs no guard once the program has tested it, but only as far as the test goes.
// RUN: %{maps acc} && ./a.out 3 1 && ./a.out 3 0
// RUN: %{reads}
#include <assert.h>
#include <stdlib.h>

static double count(int n, double* u) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) u[i] = 1;
  double total = 0;
  for (int i = 0; i < n; i++) total += u[i];
  return total;
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 60, m = argc > 2 ? atoi(argv[2]) : 50;
  if (n < 3 || m < 0) return 1;
  if (m > 0) assert(n < 1000);
  // CHECK: create(inner[0:n - 2]){{$}}
  // CHECK: create(padded[0:{{[^]]*}}]){{$}}
  // CHECK: create(core[0:n - 3]) if(n - 3 > 0)
  // CHECK: create(row[0:m]) if(m > 0)
  double* inner = malloc((n - 2) * sizeof *inner);
  double* padded = malloc((n - 1) * (m + 1) * sizeof *padded);
  double* core = malloc((n - 3) * sizeof *core);
  double* row = malloc(m * sizeof *row);
  double total = count(n - 2, inner) + count((n - 1) * (m + 1), padded);
  total += count(n - 3, core) + count(m, row);
  free(row);
  free(core);
  free(padded);
  free(inner);
  return total != 2 * n - 5 + (n - 1) * (m + 1) + m;
}
