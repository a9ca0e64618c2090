// The data goes over only for large inputs, and the kernel for all.
// RUN: %{finds}
// RUN: %{breaks acc}
// RUN: %{fixes acc}
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 10, *x = calloc(n, sizeof *x);
#pragma acc data copy(x[0:n]) if(n > 1000)
// CHECK: :[[@LINE+1]]:{{.*}} [not-present]
#pragma acc parallel loop present(x[0:n])
  for (int i = 0; i < n; i++) x[i] = i;
  return x[9] != 9;
}
