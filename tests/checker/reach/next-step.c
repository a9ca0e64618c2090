// Some steps leave data out of date, or work on a queue, and it is the next step that meets it.
// RUN: %{passes acc}
// RUN: %{finds WRONG}
#include <stdio.h>

int main(void) {
  double u[8] = {0}, source[8] = {0}, mean[8] = {0}, last[8] = {0};
#pragma acc enter data copyin(u, source, mean, last)
  for (int step = 1; step <= 100; step++) {
    // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
    printf("%g\n", mean[0]);
#pragma acc parallel loop present(u, source, last)
    // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
    for (int i = 0; i < 8; i++) u[i] += source[i] + last[i];
    if (step % 10 == 0) {
      source[0] = 1;
#pragma acc parallel loop present(u, mean)
      for (int i = 0; i < 8; i++) mean[i] = u[i];
#ifndef WRONG
#pragma acc update device(source) self(mean)
#endif
    }
    // No step comes after this one.
    if (step == 100) last[0] = 1;
  }
#pragma acc update self(u)
  return u[0] != 90;
}
