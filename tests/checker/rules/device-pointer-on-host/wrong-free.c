// Device memory is given to the host's allocator, and to its output.
// RUN: %{finds}
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char *text = omp_target_alloc(8, 0), *spare = omp_target_alloc(8, 0);
  printf("%p\n", (void *)text);
  // CHECK: :[[@LINE+1]]:{{.*}} [device-pointer-on-host]
  puts(text);
  // CHECK: :[[@LINE+1]]:{{.*}} [device-pointer-on-host]
  free(spare);
}
