// Three entries and one exit.
// RUN: %{finds}
// RUN: %{breaks acc}
// RUN: %{fixes acc}
int main(void) {
  static int x[6];
  for (int pass = 0; pass < 3; pass++) {
#pragma acc enter data copyin(x)
#pragma acc parallel loop
    for (int i = 0; i < 6; i++) x[i]++;
  }
// CHECK: :[[@LINE+1]]:{{.*}} [unbalanced-mapping]
#pragma acc exit data copyout(x)
  return x[5] != 3;
}
