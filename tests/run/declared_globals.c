// A declared global has a device copy that starts from its static value.
// RUN: gcc %{acc} %s -o %t && ferry run %t | FileCheck %s
// RUN: gcc %{omp} %s -o %t && ferry run %t | FileCheck %s
#include <stdio.h>

#pragma omp declare target
int rate[2] = {3, 4};
int offset[1];
const int scale[1] = {1};
#pragma acc declare copyin(rate, offset, scale)

#pragma acc routine seq
static int price(void) {
  return rate[0] * scale[0] + offset[0];
}
#pragma omp end declare target

static int price_on_device(void) {
  int result = 0;
#pragma acc serial copyout(result)
#pragma omp target map(from : result)
  result = price();
  return result;
}

int main(void) {
  rate[0] = 7;
  offset[0] = 100;
  // CHECK: stale: 3
  printf("stale: %d\n", price_on_device());
#pragma acc update device(rate[0 : 1])
#pragma omp target update to(rate[0 : 1])
  // CHECK: updated: 7
  printf("updated: %d\n", price_on_device());
  // CHECK: host: 107
  printf("host: %d\n", price());
}
