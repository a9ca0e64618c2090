// A member that is mapped before its parent is not attached to it.
// RUN: %{finds}
// RUN: %{breaks omp}
// RUN: %{fixes omp}
#include <stdlib.h>

struct laps { int *seconds; int count; };

int main(void) {
  struct laps l = {calloc(9, sizeof(int)), 9};
#pragma omp target enter data map(to: l.seconds[0:l.count])
// CHECK: :[[@LINE+2]]:{{.*}} [missing-deep-copy]
#pragma omp target map(to: l)
  for (int i = 0; i < l.count; i++) l.seconds[i] += 5;
#pragma omp target exit data map(from: l.seconds[0:l.count])
  return l.seconds[8] != 5;
}
