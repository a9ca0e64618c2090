// A whole report: the access and its callers, and where the data was allocated, mapped and written.
// RUN: %{both acc} && %{both acc-O2} && %{both omp} && %{both clang} && %{both clang-O2}
#include <stdlib.h>

__attribute__((noinline)) static double last_of(const double* heat, int n) {
  // CHECK: stale_on_host.c:[[@LINE+1]]:{{[0-9]+}}: error: the host reads an old value of '{{.+}}' [stale-on-host]
  return heat[n - 1];
}

int main(int argc, char** /*argv*/) {
  const int n = 99 + argc;
  double* heat = calloc(n, sizeof *heat);
#pragma acc enter data copyin(heat[0 : n])
#pragma omp target enter data map(to : heat[0 : n])
#pragma acc parallel loop present(heat[0 : n])
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    heat[i] = i;
  }
#ifndef WRONG
#pragma acc update self(heat[0 : n])
#pragma omp target update from(heat[0 : n])
#endif
  // CHECK: stale_on_host.c:[[@LINE+5]]:{{.*}}: note: 'last_of' is called here
  // CHECK: stale_on_host.c:18:{{.*}}: note: the device last wrote it here
  // CHECK: stale_on_host.c:12:{{.*}}: note: 800 bytes are allocated here
  // CHECK: stale_on_host.c:{{13|14}}:{{.*}}: note: this maps {{.*}} (800 bytes)
  // CHECK: ferry: 1 finding
  const double last = last_of(heat, n);
#pragma acc exit data delete(heat[0 : n])
#pragma omp target exit data map(delete : heat[0 : n])
  free(heat);
  return last == n - 1 ? 0 : 3;
}
