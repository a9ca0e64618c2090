// An update of a struct that libferry has sent puts the host's pointers on the device.
// RUN: %{finds}
#include <ferry.h>
#include <stdlib.h>

struct mesh { int steps; double *height; };

int main(void) {
  struct mesh m = {1, calloc(8, sizeof(double))};
  ferry_copyin(&m);
  m.steps = 2;
  // CHECK: error: {{.*}} [pointer-overwrite]
#pragma acc update device(m)
#pragma acc parallel loop present(m)
  for (int i = 0; i < 8; i++) m.height[i] = m.steps;
  ferry_copyout(&m);
}
