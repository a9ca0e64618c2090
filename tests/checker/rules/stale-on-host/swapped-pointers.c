// After an odd number of swaps, the result is in the array that is not copied back.
// RUN: %{finds}
// RUN: %{breaks acc}
// RUN: %{fixes acc}
#include <stdlib.h>

int main(void) {
  int n = 10, *now = calloc(n, sizeof *now), *next = calloc(n, sizeof *next);
#pragma acc data copy(now[0:n]) create(next[0:n])
  for (int step = 0; step < 25; step++) {
#pragma acc parallel loop present(now[0:n], next[0:n])
    for (int i = 0; i < n; i++) next[i] = now[i] + 1;
    int *old = now;
    now = next;
    next = old;
  }
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  return now[9] != 25;
}
