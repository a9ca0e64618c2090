// libferry does not write back what the device has left unchanged, but the fetch is a copy all the same.
// RUN: ferry sanitize gcc -fopenacc %s %{libferry} -o %t && env FERRY_SANITIZE_TRANSFERS=1 %t 2>&1 | FileCheck %s
#include <ferry.h>
#include <stdlib.h>

enum { kValues = 1000 };

int main(void) {
  double* values = calloc(kValues, sizeof *values);
  ferry_copyin(values);
  // CHECK: host 1 8000 8000 {{.*}}.c:[[@LINE+1]]
  ferry_update_host(values);
  ferry_delete(values);
  free(values);
  return 0;
}
