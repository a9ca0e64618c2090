// A wait ends the work on a block that an earlier pass made.
// RUN: %{passes acc}
// RUN: %{finds WRONG}
#include <stdlib.h>

int main(void) {
  double *scratch = NULL;
  for (int n = 10; n <= 100; n += 10) {
#ifndef WRONG
#pragma acc wait
#endif
    // CHECK: :[[@LINE+1]]:{{.*}} [async-no-wait]
#pragma acc exit data delete(scratch[0:1])
    free(scratch);
    scratch = malloc(n * sizeof *scratch);
#pragma acc enter data create(scratch[0:n])
#pragma acc parallel loop async(1) present(scratch[0:n])
    for (int i = 0; i < n; i++) scratch[i] = i;
  }
#pragma acc wait
#pragma acc exit data delete(scratch[0:1])
  free(scratch);
}
