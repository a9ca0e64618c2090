// A scalar behind a reference is firstprivate too.
// RUN: %{finds}
// RUN: %{breaks omp++}
// RUN: %{fixes omp++}
static void count_odd(const int *x, int n, int &odd) {
#pragma omp target map(to: x[0:n])
  for (int i = 0; i < n; i++) odd += x[i] % 2;
}

int main() {
  int x[4] = {1, 2, 3, 5}, odd = 0;
  count_odd(x, 4, odd);
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  return odd != 3;
}
