// A write that outlives libferry's copy back has still not reached the device.
// RUN: %{finds}
// RUN: %{breaks acc}
// RUN: cp %s %t.c && ferry check --unsafe-fixes %t.c
#include <ferry.h>
#include <stdlib.h>

struct row { int n, *in, *out; };

int main(void) {
  struct row r = {8, calloc(8, sizeof(int)), calloc(8, sizeof(int))};
  ferry_copyin(&r);
  r.in[0] = 5;
  ferry_update_host(&r);
#pragma acc parallel loop present(r)
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
  for (int i = 0; i < r.n; i++) r.out[i] = r.in[i];
  ferry_copyout(&r);
  return r.out[0] != 5;
}
