// The host fills the data in after mapping it.
// RUN: %{finds}
// RUN: %{breaks acc}
// RUN: %{fixes acc}
struct settings { int scale, shift; };

int main(void) {
  struct settings s;
  int y[5];
// CHECK: :[[@LINE+1]]:{{.*}} [uninitialized-on-device]
#pragma acc enter data create(s)
  s.scale = 2;
  s.shift = 1;
#pragma acc parallel loop present(s) copyout(y)
  for (int i = 0; i < 5; i++) y[i] = i * s.scale + s.shift;
#pragma acc exit data delete(s)
  return y[4] != 9;
}
