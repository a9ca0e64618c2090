// Both are on the device, but nothing attached the one to the other.
// RUN: %{finds}
// RUN: %{fixes acc}
#include <stdlib.h>

struct list { int n; int *item; };

int main(void) {
  struct list l = {10, calloc(10, sizeof(int))};
  int *item = l.item;
#pragma acc data copy(item[0:10])
#pragma acc data copyin(l)
#pragma acc parallel loop
  // CHECK: :[[@LINE+1]]:{{.*}} [missing-deep-copy]
  for (int i = 0; i < l.n; i++) l.item[i] = i;
  return l.item[9] != 9;
}
