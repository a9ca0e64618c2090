// The parent comes back while its member is still attached.
// RUN: %{finds}
// RUN: %{fixes acc}
#include <stdlib.h>

struct list { int n; int *item; };

int main(void) {
  struct list l = {6, calloc(6, sizeof(int))};
  int *item = l.item;
#pragma acc enter data copyin(l)
#pragma acc enter data copyin(l.item[0:6])
#pragma acc parallel loop present(l)
  for (int i = 0; i < 6; i++) l.item[i] = i;
// CHECK: :[[@LINE+1]]:{{.*}} [pointer-overwrite]
#pragma acc exit data copyout(l)
#pragma acc exit data copyout(item[0:6])
  int last = l.item[5];
  free(l.item);
  return last != 5;
}
