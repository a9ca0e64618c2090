// The loop sets some elements of its copy, and reads another.
// RUN: %{finds}
// RUN: %{fixes acc}
int main(void) {
  int weight[3] = {0, 0, 9}, y[8];
// CHECK: :[[@LINE+1]]:{{.*}} [uninitialized-private]
#pragma acc parallel loop gang copyout(y), private(weight)
  for (int i = 0; i < 8; i++) {
    weight[0] = weight[1] = i;
    y[i] = weight[0] + weight[1] + weight[2];
  }
  return y[7] != 23;
}
