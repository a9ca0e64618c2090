// The range reaches the last element that a stride touches, through a routine.
// RUN: %{finds}
// RUN: %{fixes acc}
#include <stdlib.h>

#pragma acc routine seq
static double pair_sum(const double *pair) { return pair[0] + pair[1]; }

static double total(const double *xy, int points) {
  double sum = 0;
// CHECK: :[[@LINE+1]]:{{.*}} [missing-range]
#pragma acc parallel loop copyin(xy) reduction(+: sum)
  for (int p = 0; p < points; p++) sum += pair_sum(&xy[2 * p]);
  return sum;
}

int main(void) {
  double *xy = malloc(20 * sizeof *xy);
  for (int i = 0; i < 20; i++) xy[i] = 1;
  return total(xy, 10) != 20;
}
