// The order is wrong wherever the data was mapped, so no caller need be seen.
// RUN: %{finds}
// RUN: cp %s %t.c && ferry check --unsafe-fixes %t.c
#include <stdlib.h>

double *late, *early, *renewed;
void renew(double** block);

void clean_up(int n) {
  // CHECK: :[[@LINE+1]]:3: warning: 'late' is freed before it is unmapped [unbalanced-mapping]
  free(late);
#pragma acc exit data delete(late)
#pragma acc exit data delete(early[0:n])
  free(early);
  free(renewed);
  renew(&renewed);
#pragma acc exit data delete(renewed[0:n])
}
