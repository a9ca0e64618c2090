// RUN: %{both acc}
#include <stdlib.h>

int main(void) {
  double* in = calloc(4, sizeof *in);
  double* out = calloc(4, sizeof *out);
#ifdef WRONG
#pragma acc serial copyin(in) copyout(out)
#else
#pragma acc serial copyin(in[0 : 4]) copyout(out[0 : 4])
#endif
  for (int i = 0; i < 4; i++) {
    // CHECK: :[[@LINE+1]]:{{.*}} error: the device reads 'in[0]' in host memory, since only the pointer is mapped [missing-range]
    const double value = in[i];
    // CHECK: :[[@LINE+1]]:{{.*}} error: the device reads the pointer 'out', which is mapped without its elements [missing-range]
    out[i] = value + 1;
  }
  // CHECK: note: the program cannot go on from here
  return out[3] == 1 ? 0 : 3;
}
