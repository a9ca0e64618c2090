// A private copy of a struct holds host addresses too.
// RUN: %{finds}
#include <stdlib.h>

struct span { int n; int *x; };

int main(void) {
  struct span s = {4, calloc(4, sizeof(int))};
#pragma omp target firstprivate(s)
  // CHECK: :[[@LINE+1]]:{{.*}} [missing-deep-copy]
  for (int i = 0; i < s.n; i++) s.x[i] = i;
  return s.x[3] != 3;
}
