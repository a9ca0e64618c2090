// Data that is mapped a second time has another address.
// RUN: %{passes acc}
// RUN: %{finds WRONG}
#include <openacc.h>

int main(void) {
  int x[4] = {1, 2, 3, 4}, sum = 0;
  int *d_x = acc_copyin(x, sizeof x);
  acc_delete(x, sizeof x);
  acc_copyin(x, sizeof x);
#ifndef WRONG
  d_x = acc_deviceptr(x);
#endif
#pragma acc parallel loop deviceptr(d_x) reduction(+ : sum)
  // CHECK: :[[@LINE+1]]:{{.*}} [dangling-device-pointer]
  for (int i = 0; i < 4; i++) sum += d_x[i];
  return sum != 10;
}
