// A scalar in a data clause is not sent with each kernel.
// RUN: %{finds}
// RUN: %{breaks acc}
// RUN: %{fixes acc}
int main(void) {
  double dt = 1, x[4] = {0};
#pragma acc data copyin(dt) copy(x)
  {
    int step = 0;
    while (step < 6) {
#pragma acc parallel loop
      // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
      for (int i = 0; i < 4; i++) x[i] += dt;
      dt *= 2;
      step++;
    }
  }
  return x[3] != 63;
}
