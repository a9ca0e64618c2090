// The calls that steer libferry, or only look, raise no alarm.
// RUN: %{passes acc}
// RUN: cp %s %t.policy.c && echo 'FERRY_POLICY(struct row, out, copyin);' >> %t.policy.c
// RUN: not ferry check %t.policy.c -- -DWRITES_OUTPUT | FileCheck %s --implicit-check-not=host-write-lost
// CHECK: old value of 'r.out[7]'
// RUN: cp %s %t.other.c && echo 'struct other { int* p; }; FERRY_POLICY(struct other, p, copyin);' >> %t.other.c
// RUN: not ferry check %t.other.c -- -DWRITES_OUTPUT | grep -F '[host-write-lost]'
// RUN: not ferry check %s -- -DWRITES_OUTPUT | grep -F '[host-write-lost]'
// RUN: not ferry check %s -- -DFORGETS_WAIT | grep -F '[async-no-wait]'
#include <ferry.h>
#include <stdlib.h>

struct row {
  int n;
  int *in, *out;
};
FERRY_SHAPE(struct row, out, 0:self->n);

int main(void) {
  struct row r = {8, calloc(8, sizeof(int)), calloc(8, sizeof(int))};
  ferry_set_strict(1);
  ferry_print_plan(&r, stdout);
  ferry_create(&r);
  ferry_update_device_async(&r, 1, "in");
#pragma acc parallel loop present(r) async(1)
  for (int i = 0; i < r.n; i++) r.out[i] = r.in[i] + i;
  ferry_update_host_async(&r, 1);
#ifndef FORGETS_WAIT
#pragma acc wait(1)
#endif
  if (r.out[7] != 7 || ferry_verify(&r, stderr) == FERRY_DIFFERENT) return 1;
#ifdef WRITES_OUTPUT
  r.out[0] = 5;
#endif
  ferry_copyout(&r);
  return r.in[0];
}
