// The first pass of the time loop is right, and the later ones are not.
// RUN: %{finds}
// RUN: %{breaks omp}
// RUN: %{fixes omp}
#include <stdlib.h>

int main(int argc, char **argv) {
  int steps = argc > 1 ? atoi(argv[1]) : 5, source[4] = {0}, total[4] = {0};
#pragma omp target data map(to: source) map(tofrom: total)
  for (int step = 0; step < steps; step++) {
#pragma omp target
    // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
    for (int i = 0; i < 4; i++) total[i] += source[i];
    for (int i = 0; i < 4; i++) source[i]++;
  }
  return total[3] != 10;
}
