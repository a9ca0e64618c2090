// Only the needless entry leaves the list.
// RUN: %{finds}
// RUN: %{fixes omp}
int main(void) {
  int x[4] = {1, 2, 3, 4}, scratch[2], y[4];
// CHECK: :[[@LINE+1]]:{{.*}} [private-and-mapped]
#pragma omp target data map(to: x, scratch) map(from: y)
#pragma omp target teams distribute parallel for private(scratch)
  for (int i = 0; i < 4; i++) {
    scratch[0] = scratch[1] = x[i];
    y[i] = scratch[0] * scratch[1];
  }
  return y[3] != 16;
}
