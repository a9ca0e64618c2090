// `async` with no argument means whichever queue was made the default.
// RUN: ferry check %s
#include <openacc.h>

int main(void) {
  int x[8];
  acc_set_default_async(2);
#pragma acc parallel loop copyout(x) async
  for (int i = 0; i < 8; i++) x[i] = i;
#pragma acc wait(2)
  return x[7] != 7;
}
