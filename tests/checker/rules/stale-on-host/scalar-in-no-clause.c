// A reduction inside a target region reduces into the region's private copy.
// RUN: %{finds}
// RUN: %{breaks omp}
// RUN: %{fixes omp}
int main(void) {
  int sum = 0;
#pragma omp target
#pragma omp teams distribute parallel for reduction(+: sum)
  for (int i = 0; i < 10; i++) sum += i;
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  return sum != 45;
}
