// A declared global has a copy on each side.
// RUN: %{both acc} && %{both omp} && %{both clang}
double gravity = 1;
int steps = 0;
#pragma acc declare create(gravity, steps)
#pragma omp declare target(gravity, steps)

#pragma acc routine seq
static double fall(void) {
  steps = 2;
  // CHECK: :[[@LINE+1]]:{{.*}} error: the device reads an old value of 'gravity' [stale-on-device]
  return gravity;
}

int main(void) {
  double speed = 0;
#pragma acc enter data copyin(speed)
#pragma omp target enter data map(to : speed)
  gravity = 10;
#ifndef WRONG
#pragma acc update device(gravity)
#pragma omp target update to(gravity)
#endif
#pragma acc serial present(speed)
#pragma omp target map(speed)
  speed = fall();
#pragma acc exit data copyout(speed)
#pragma omp target exit data map(from : speed)
#ifndef WRONG
#pragma acc update self(steps)
#pragma omp target update from(steps)
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} error: the host reads an old value of 'steps' [stale-on-host]
  return steps * speed == 20 ? 0 : 3;
}
