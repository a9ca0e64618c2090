// The mistake needs one option to be set, and another to be clear.
// RUN: %{passes acc}
// RUN: %{finds WRONG}
#include <stdlib.h>

int main(int argc, char **argv) {
  const int relaxes = argc > 1 ? atoi(argv[1]) : 1;
  const int dumps = argc > 2 ? atoi(argv[2]) : 1;
  double u[8] = {0};
#pragma acc enter data copyin(u)
  if (relaxes) {
#pragma acc parallel loop present(u)
    for (int i = 0; i < 8; i++) u[i] = 1;
  }
#ifdef WRONG
  const int fetches = dumps;
#else
  const int fetches = relaxes;
#endif
  if (fetches) {
#pragma acc update self(u)
  }
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  return u[0] != dumps;
}
