// The update is on another queue than the kernel.
// RUN: %{finds}
// RUN: %{fixes acc}
int main(void) {
  int x[32];
#pragma acc data create(x)
  {
#pragma acc parallel loop async(1)
    for (int i = 0; i < 32; i++) x[i] = i;
// CHECK: :[[@LINE+1]]:{{.*}} [async-no-wait]
#pragma acc update self(x) async(2)
#pragma acc wait
  }
  return x[31] != 31;
}
