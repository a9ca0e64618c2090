// The only call of a kernel stands under an #if, in the kernel's own file.
// RUN: rm -rf %t && mkdir %t && cp %s %t && not ferry check %t | FileCheck %s
#include <stdio.h>

static double u[100];

void solve(void) {
#pragma acc parallel loop present(u)
  for (int i = 0; i < 100; i++) u[i] += 2;
}

int main(void) {
#pragma acc enter data copyin(u)
#ifdef SOLVES
  solve();
#endif
  // CHECK: [[@LINE+2]]:{{.*}} [stale-on-host]
  // CHECK: built with -DSOLVES
  printf("%g\n", u[0]);
}
