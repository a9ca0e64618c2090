// The loop advances a pointer and an index beside its counter.
// RUN: %{finds}
// RUN: %{breaks omp}
// RUN: %{fixes omp}
int main(void) {
  int n = 8, x[16] = {0};
// CHECK: :[[@LINE+1]]:{{.*}} [range-too-small]
#pragma omp target map(tofrom: x[0:n])
  {
    int *out = x, k = 0;
    for (int i = 0; i < n; i++) {
      *out++ = k++;
      *out++ = k++;
    }
  }
  return x[15] != 15;
}
