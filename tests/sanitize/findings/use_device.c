// RUN: %{both omp}
#include <stdlib.h>

int main(void) {
  int* values = calloc(4, sizeof *values);
  int status[1] = {3};
#ifdef WRONG
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} is not present on the device [not-present]
#pragma omp target data map(status) use_device_ptr(values)
#else
#pragma omp target data map(status, values[0 : 4]) use_device_ptr(values)
#endif
  {
#pragma omp target is_device_ptr(values)
    status[0] = values == NULL;
  }
  free(values);
  return status[0];
}
