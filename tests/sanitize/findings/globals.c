// A declared global has a copy on each side.
// RUN: %{both acc} && %{both omp} && %{both clang}
#ifdef _OPENACC
#include <openacc.h>
#endif

double gravity = 1;
int steps[1];
#pragma acc declare create(gravity, steps)
#pragma omp declare target(gravity, steps)

#pragma acc routine seq
static double fall(void) {
  steps[0] = 2;
  // CHECK: :[[@LINE+1]]:{{.*}} error: the device reads an old value of 'gravity' [stale-on-device]
  return gravity;
}

int main(void) {
  double speed = 0;
#pragma acc enter data copyin(speed)
#pragma omp target enter data map(to : speed)
  gravity = 10;
#ifndef WRONG
#pragma omp target update to(gravity)
#ifdef _OPENACC
  acc_update_device(&gravity, sizeof gravity);
#endif
#endif
#pragma acc serial present(speed)
#pragma omp target map(speed)
  speed = fall();
#pragma acc exit data copyout(speed)
#pragma omp target exit data map(from : speed)
#ifndef WRONG
#pragma acc update self(steps[0 : 1])
#pragma omp target update from(steps)
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} error: the host reads an old value of 'steps[0]' [stale-on-host]
  return steps[0] * speed == 20 ? 0 : 3;
}
