// The blocks of a short loop are told apart, so an update of one does not stand for the other.
// RUN: ferry check %s
// RUN: %{finds WRONG}
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  double* buffer[2];
  for (int k = 0; k < 2; k++) {
    buffer[k] = calloc(100, sizeof(double));
#pragma acc enter data copyin(buffer[k][0 : 100])
  }
  double *old = buffer[0], *next = buffer[1];
#pragma acc parallel loop present(old[0 : 100], next[0 : 100])
  for (int i = 0; i < 100; i++) next[i] = old[i] + 1;
#ifdef WRONG
#pragma acc update self(old[0 : 100])
#else
#pragma acc update self(next[0 : 100])
#endif
  // CHECK: [[@LINE+1]]:{{.*}} [stale-on-host]
  printf("%g\n", next[0]);
}
