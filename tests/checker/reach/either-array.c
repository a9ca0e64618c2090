// A kernel's access to one of two arrays is judged if it would be right for both.
// RUN: ferry check %s | FileCheck %s
// CHECK: no findings; {{.*}} judged 2 of 2 kernel accesses
#include <stdlib.h>

int main(void) {
  double smooth[8] = {0}, rough[8] = {0}, out[8];
#pragma acc enter data copyin(smooth, rough)
  const double *in = rand() % 2 ? smooth : rough;
#pragma acc parallel loop present(in[0:8]) copyout(out)
  for (int i = 0; i < 8; i++) out[i] = in[i];
#pragma acc exit data delete(smooth, rough)
  return out[0];
}
