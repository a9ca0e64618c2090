// The program's directives hold a count on libferry's blocks, and the last to let go copies back.
// RUN: %{passes acc}
// RUN: not ferry check %s -- -DDELETES | grep -F '[stale-on-host]'
// RUN: not ferry check %s -- -DNEVER_EXITS | grep -F 'fix: ' | grep -F 'exit data'
#include <ferry.h>
#include <stdlib.h>

struct row { int n, *x; };

int main(void) {
  struct row r = {8, calloc(8, sizeof(int))};
  int *x = r.x;
  ferry_copyin(&r);
#pragma acc enter data copyin(x[0:8])
#pragma acc data copy(r)
  {
#pragma acc parallel loop present(r)
    for (int i = 0; i < r.n; i++) r.x[i] = i;
    ferry_copyout(&r);
  }
#pragma acc parallel loop present(x[0:8])
  for (int i = 0; i < 8; i++) x[i]++;
#if defined(DELETES)
#pragma acc exit data delete(x[0:8])
#elif !defined(NEVER_EXITS)
#pragma acc exit data copyout(x[0:8])
#endif
#ifndef NEVER_EXITS
  if (r.x[7] != 8) return 1;
#endif
  free(x);
  return 0;
}
