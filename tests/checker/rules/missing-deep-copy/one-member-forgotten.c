// Of two members, one has no clause.
// RUN: %{finds}
// RUN: %{fixes omp}
#include <stdlib.h>

struct particles { int n; double *mass, *speed; };

static double momentum(struct particles *p) {
  double sum = 0;
#pragma omp target teams distribute parallel for map(to: p[0:1], p->mass[0:p->n]) reduction(+: sum)
  // CHECK: :[[@LINE+1]]:{{.*}} [missing-deep-copy]
  for (int i = 0; i < p->n; i++) sum += p->mass[i] * p->speed[i];
  return sum;
}

int main(void) {
  int n = 4;
  struct particles p = {n, malloc(n * sizeof(double)), malloc(n * sizeof(double))};
  for (int i = 0; i < n; i++) p.mass[i] = 2, p.speed[i] = 3;
  return momentum(&p) != 24;
}
