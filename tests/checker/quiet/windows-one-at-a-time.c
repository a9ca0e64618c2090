// Two windows are on the device, and each kernel names the one that it uses.
// RUN: %{passes acc}
#include <stdlib.h>

int main(void) {
  int n = 8, *x = calloc(4 * n, sizeof *x);
#pragma acc enter data copyin(x[0:n])
#pragma acc enter data copyin(x[2 * n:n])
#pragma acc parallel loop present(x[2 * n:n])
  for (int i = 2 * n; i < 3 * n; i++) x[i] = 1;
#pragma acc exit data copyout(x[2 * n:n])
#pragma acc exit data delete(x[0:n])
  return x[16] != 1;
}
