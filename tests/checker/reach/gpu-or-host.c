// A real number chooses between a kernel and the host's code, and only the kernel needs an update.
// RUN: %{passes acc}
// RUN: %{finds WRONG}
#include <stdlib.h>

int main(int argc, char **argv) {
  double u[8] = {0};
#pragma acc enter data copyin(u)
  if (atof(argc > 1 ? argv[1] : "1") > 0) {
#pragma acc parallel loop present(u)
    for (int i = 0; i < 8; i++) u[i] = 1;
#ifndef WRONG
#pragma acc update self(u)
#endif
  } else {
    for (int i = 0; i < 8; i++) u[i] = 1;
  }
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  return u[0] != 1;
}
