// What works on this machine's processor, and would not on a GPU.
// RUN: %{both acc}
#include <stdlib.h>

#ifdef WRONG
#define DEPTH 5000
#else
#define DEPTH 3
#endif

static int offset = 1;

#pragma acc routine seq
static int descend(int depth) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: this recursion takes more than {{.*}} [device-recursion]
  return depth == 0 ? 0 : 1 + descend(depth - 1);
}

static int shifted(int value, int shift) {
#ifdef WRONG
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: the device reads 'offset' in host memory, since it is not declared on the device [missing-device-routine]
  shift = offset;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: the device calls 'rand', which only the host has [missing-device-routine]
  rand();
#endif
  return value + shift;
}

int main(void) {
  int table[4] = {1, 2, 3, 4};
  int total = 0;
#ifdef WRONG
#pragma acc serial private(table) copy(total)
#else
#pragma acc serial firstprivate(table) copy(total)
#endif
  {
    const int* entries = table;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: {{.*}} is private and has no value yet [uninitialized-private]
    total = entries[1];
    total += shifted(descend(DEPTH), offset);
  }
  return total == 6 ? 0 : 3;
}
