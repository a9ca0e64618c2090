// The counter of the inner loop is shared.
// RUN: %{finds}
// RUN: %{fixes omp}
int main(void) {
  int i, j, a[8][8];
#pragma omp target teams distribute parallel for map(from: a)
  for (i = 0; i < 8; i++)
    // CHECK: :[[@LINE+1]]:{{.*}} [missing-private]
    for (j = 0; j < 8; j++) a[i][j] = i * j;
  return a[7][7] != 49;
}
