// A method sends the whole object in order to send one member.
// RUN: %{finds}
// RUN: %{fixes acc++}
#include <openacc.h>

struct Ramp {
  int step = 1;
  int *value = new int[8]();
  void set_step(int wanted) {
    step = wanted;
    // CHECK: :[[@LINE+1]]:{{.*}} [pointer-overwrite]
    acc_update_device(this, sizeof *this);
  }
};

int main() {
  Ramp r;
#pragma acc data copyin(r) copy(r.value[0:8])
  {
    r.set_step(3);
#pragma acc parallel loop present(r)
    for (int i = 0; i < 8; i++) r.value[i] = i * r.step;
  }
  return r.value[7] != 21;
}
