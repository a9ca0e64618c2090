// One option guards the allocation, the mapping and the kernel, each with a test of its own.
// RUN: ferry check %s | FileCheck %s --check-prefix=RIGHT
// RUN: %{finds WRONG}
// RIGHT: no findings; {{.*}} (100%)
#include <stdlib.h>

int scheme;
double *ice;

static void start(void) {
  if (scheme == 1) ice = calloc(100, sizeof(double));
  if (scheme == 2) ice = calloc(10, sizeof(double));  // this scheme stays on the host
}

static void send(void) {
  if (scheme != 1) return;
#ifdef WRONG
  // CHECK: :[[@LINE+1]]:{{.*}} [range-too-small]
#pragma acc enter data copyin(ice[0 : 50])
#else
#pragma acc enter data copyin(ice[0 : 100])
#endif
}

int main(int argc, char **argv) {
  scheme = atoi(argv[1]);
  start();
  send();
  if (scheme == 2) ice[0] = 1;
  if (scheme == 1) {
#pragma acc parallel loop present(ice)
    for (int i = 0; i < 100; i++) ice[i] += 1;
#pragma acc exit data delete (ice)
  }
  return 0;
}
