// A routine reaches its data by a global pointer, which is on the device while its data is not.
// RUN: %{finds}
// RUN: cp %s %t.c && ferry check --unsafe-fixes %t.c && grep -F 'map(from: y) map(to: table[0:n])' %t.c | grep '^#'
#include <stdlib.h>

#pragma omp declare target
int *table;
// CHECK: :[[@LINE+1]]:{{.*}} [missing-deep-copy]
static int look_up(int i) { return table[i]; }
#pragma omp end declare target

int main(void) {
  int n = 5, y[5];
  table = calloc(n, sizeof *table);
  table[4] = 9;
#pragma omp target map(from: y)
  for (int i = 0; i < n; i++) y[i] = look_up(i);
  return y[4] != 9;
}
