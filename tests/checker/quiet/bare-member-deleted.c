// `delete(v.x)` undoes `create(v.x[0:n])`, as `delete(p)` undoes `create(p[0:n])`.
// RUN: ferry check %s
// RUN: grep -v 'delete(v.x)$' %s > %t.c && not ferry check %t.c | grep -F '[pointer-overwrite]'
#include <stdlib.h>

int main(void) {
  struct { int n; double* x; } v = {8, malloc(8 * sizeof(double))};
#pragma acc enter data copyin(v)
#pragma acc enter data create(v.x[0:v.n])
#pragma acc exit data delete(v.x)
#pragma acc exit data copyout(v)
  free(v.x);
}
