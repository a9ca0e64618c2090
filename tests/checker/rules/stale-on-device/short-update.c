// The update leaves out the last element.
// RUN: %{finds}
// RUN: %{breaks acc}
// RUN: %{fixes acc}
#include <string.h>

int main(void) {
  int n = 12, x[12], sum = 0;
  for (int i = 0; i < n; i++) x[i] = 1;
#pragma acc data copyin(x)
  {
    memset(x, 0, sizeof x);
#pragma acc update device(x[0:n - 1])
#pragma acc parallel loop reduction(+: sum)
    // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
    for (int i = 0; i < n; i++) sum += x[i];
  }
  return sum;
}
