// The kernel uses only the outer window, but its name for the array may stand for the inner.
// RUN: %{finds}
// RUN: %{fixes acc}
int main(void) {
  int x[200] = {0};
#pragma acc data copy(x[0:20])
// CHECK: :[[@LINE+1]]:{{.*}} [partially-present]
#pragma acc data copyin(x[100:20])
#pragma acc parallel loop
  for (int i = 0; i < 20; i++) x[i] = i;
  return x[19] != 19;
}
