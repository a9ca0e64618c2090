// An option decides which of two blocks is made. Each is judged as if it were the only one.
// RUN: ferry check %s | FileCheck %s --check-prefix=RIGHT
// RUN: %{finds WRONG}
// RIGHT: no findings; {{.*}} (100%)
#include <stdlib.h>

int main(int argc, char **argv) {
  const int is_fine = atoi(argv[1]);
  double *rain;
  if (is_fine) {
    rain = calloc(800, sizeof(double));
  } else {
    rain = calloc(100, sizeof(double));
  }
#pragma acc enter data copyin(rain[0 : 100])
  rain[0] = 1;
#ifndef WRONG
#pragma acc update device(rain[0 : 100])
#endif
#pragma acc parallel loop present(rain[0 : 100])
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
  for (int i = 0; i < 100; i++) rain[i] += 1;
#pragma acc exit data copyout(rain[0 : 100])
  const int is_dry = rain[1] == 0;
  free(rain);
  return is_dry;
}
