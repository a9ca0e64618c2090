// RUN: %{both acc} && %{both acc-O2} && %{both omp} && %{both clang}
#include <stdlib.h>

static int with_scratch(void) {
  int scratch[32] = {0};
#pragma acc enter data copyin(scratch)
#pragma omp target enter data map(to : scratch)
#ifndef WRONG
#pragma acc exit data delete(scratch)
#pragma omp target exit data map(delete : scratch)
#endif
  // CHECK: warning: 'scratch' goes out of scope while it is mapped [unbalanced-mapping]
  return scratch[0];
}

int main(void) {
  const int status = with_scratch();
  double* work = calloc(8, sizeof *work);
#pragma acc enter data copyin(work[0 : 8])
#pragma omp target enter data map(to : work[0 : 8])
#ifndef WRONG
#pragma acc exit data delete(work[0 : 8])
#pragma omp target exit data map(delete : work[0 : 8])
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.+}} is freed while it is mapped [unbalanced-mapping]
  free(work);
  return status;
}
