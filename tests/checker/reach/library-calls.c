// A function from a system header maps nothing, and touches only what it is given.
// RUN: %{passes acc}
// RUN: %{finds WRONG}
#include <time.h>

// The C library has this one, though the header leaves it out.
int sched_getcpu(void);

double samples[16];

int main(void) {
  struct timespec now;
#pragma acc enter data copyin(samples)
#pragma acc parallel loop present(samples)
  for (int i = 0; i < 16; i++) samples[i] = i;
  clock_gettime(CLOCK_MONOTONIC, &now);
  sched_getcpu();
#ifndef WRONG
#pragma acc update self(samples)
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  return samples[3] != 3;
}
