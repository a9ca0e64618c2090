// Coming back, the parent brings a device address with it.
// RUN: %{finds}
// RUN: %{fixes acc}
#include <stdlib.h>

struct tally { int total; int *part; };

int main(void) {
  struct tally t = {0, calloc(8, sizeof(int))};
#pragma acc enter data copyin(t)
#pragma acc enter data copyin(t.part[0:8])
#pragma acc serial present(t)
  for (int i = 0; i < 8; i++) t.total += t.part[i] = i;
// CHECK: :[[@LINE+1]]:{{.*}} [pointer-overwrite]
#pragma acc update self(t)
#pragma acc exit data copyout(t.part[0:8])
#pragma acc exit data delete(t)
  return t.total != 28 || t.part[7] != 7;
}
