// The end of a data region does not wait.
// RUN: %{finds}
// RUN: %{fixes acc}
int main(void) {
  int x[32];
// CHECK: :[[@LINE+1]]:{{.*}} [async-no-wait]
#pragma acc data copyout(x)
#pragma acc parallel loop async
  for (int i = 0; i < 32; i++) x[i] = i;
  return x[31] != 31;
}
