// The clause says that a host pointer is a device pointer.
// RUN: %{finds}
// RUN: %{fixes acc}
#include <stdlib.h>

int main(void) {
  int n = 9, *x = calloc(n, sizeof *x);
#pragma acc parallel loop deviceptr(x)
  // CHECK: :[[@LINE+1]]:{{.*}} [host-pointer-on-device]
  for (int i = 0; i < n; i++) x[i] += i;
  return x[8] != 8;
}
