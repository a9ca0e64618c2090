// Data that stays mapped gets its allocated range, on entry and exit alike.
// RUN: %{finds}
// RUN: %{fixes acc}
#include <stdlib.h>

static int count;
static float *speed;

static void start(int n) {
  count = n;
  speed = calloc(count, sizeof *speed);
// CHECK: :[[@LINE+1]]:{{.*}} [missing-range]
#pragma acc enter data copyin(speed)
}

static void push(float by) {
  float *s = speed;
#pragma acc parallel loop present(s[0:count])
  for (int i = 1; i < count; i++) s[i] += by;
}

static void stop(void) {
#pragma acc exit data copyout(speed)
}

int main(void) {
  start(50);
  push(2);
  stop();
  return speed[49] != 2;
}
