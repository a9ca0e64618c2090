// The host sets a boundary value inside a region that copies everything back.
// RUN: %{finds}
// RUN: %{breaks acc}
// RUN: %{fixes acc}
int main(void) {
  double u[10] = {0};
#pragma acc data copy(u)
  {
#pragma acc parallel loop
    for (int i = 1; i < 9; i++) u[i] = i;
    // CHECK: :[[@LINE+1]]:{{.*}} [host-write-lost]
    u[9] = -1;
  }
  return u[8] != 8 || u[9] != -1;
}
