// Mapping the sum would leave a race, so the fix is a reduction.
// RUN: %{finds}
// RUN: %{breaks omp}
// RUN: %{fixes omp}
int main(void) {
  long sum = 0;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 1000; i++) sum += i;
  // CHECK: :[[@LINE+2]]:{{.*}} [stale-on-host]
  // CHECK: unsafe fix: add reduction(+: sum)
  return sum != 499500;
}
