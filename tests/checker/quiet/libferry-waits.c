// A synchronous copy back waits for every queue and target task, and so orders them.
// RUN: %{passes acc}
// RUN: sed -e 's/acc parallel loop.*/omp target teams distribute parallel for nowait/' %s > %t.c
// RUN: ferry check %t.c
// RUN: not ferry check %s -- -DDELETES | grep -F '[async-no-wait]'
// RUN: not ferry check %t.c -- -DDELETES | grep -F '[async-no-wait]'
#include <ferry.h>
#include <stdlib.h>

int main(void) {
  int *a = calloc(8, sizeof(int)), *b = calloc(8, sizeof(int));
  ferry_copyin(a);
  ferry_copyin(b);
#pragma acc parallel loop present(a[0:8]) async(1)
  for (int i = 0; i < 8; i++) a[i] = i;
  ferry_update_host(b);
#pragma acc parallel loop present(a[0:8], b[0:8]) async(2)
  for (int i = 0; i < 8; i++) b[i] = a[i];
#ifdef DELETES
  ferry_delete(a);
#endif
  ferry_copyout(b);
#ifndef DELETES
  ferry_delete(a);
#endif
  return b[7] != 7;
}
