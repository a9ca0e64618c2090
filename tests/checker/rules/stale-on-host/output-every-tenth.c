// The output routine is called with no update before it.
// RUN: %{finds}
// RUN: %{breaks acc}
// RUN: %{fixes acc}
#include <stdlib.h>

static int checksum(const int *u, int n) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  for (int i = 0; i < n; i++) sum += u[i];
  return sum;
}

int main(int argc, char **argv) {
  int steps = argc > 1 ? atoi(argv[1]) : 20, n = 4, seen = 0, *u = calloc(n, sizeof *u);
#pragma acc data copy(u[0:n])
  for (int step = 1; step <= steps; step++) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) u[i]++;
    if (step % 10 == 0) {
      seen += checksum(u, n);
    }
  }
  return seen != 120;
}
