// An array is shared unless a clause says otherwise.
// RUN: %{finds}
// RUN: %{fixes acc}
int main(void) {
  int powers[3], y[20];
#pragma acc parallel loop copyout(y)
  for (int i = 0; i < 20; i++) {
    // CHECK: :[[@LINE+1]]:{{.*}} [missing-private]
    for (int k = 0; k < 3; k++) powers[k] = i << k;
    y[i] = powers[0] + powers[1] + powers[2];
  }
  return y[19] != 133;
}
