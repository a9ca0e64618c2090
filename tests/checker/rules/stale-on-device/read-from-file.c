// A library call that fills a buffer is a write.
// RUN: %{finds}
#include <stdio.h>

int main(void) {
  float x[16] = {0}, sum = 0;
#pragma omp target enter data map(to: x)
  if (fread(x, sizeof *x, 16, stdin) != 16) return 2;
#pragma omp target map(tofrom: sum)
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
  for (int i = 0; i < 16; i++) sum += x[i];
  return sum < 0;
}
