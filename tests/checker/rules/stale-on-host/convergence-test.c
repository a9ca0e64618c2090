// The loop's test reads a value that stays on the device.
// RUN: %{finds}
// RUN: %{breaks omp}
// RUN: %{fixes omp}
int main(void) {
  int remaining = 5, passes = 0;
#pragma omp target data map(tofrom: remaining)
  do {
#pragma omp target map(tofrom: remaining)
    remaining--;
    // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
    if (remaining == 0) break;
  } while (++passes < 100);
  return passes != 4;
}
