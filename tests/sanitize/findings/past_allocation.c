// An end is given for a length, on the heap, on the stack and in a global.
// RUN: %{both acc} && %{both omp}
#include <stdlib.h>

#ifdef WRONG
#define LENGTH 8
#else
#define LENGTH 6
#endif

static int global[8];

static void fill(int* part) {
  // CHECK: error: the section 'part[2]' to 'part[9]' runs 8 bytes past the end of 'part' [range-exceeds-allocation]
#pragma acc serial copy(part[2 : LENGTH])
#pragma omp target map(part[2 : LENGTH])
  part[7] = 1;
}

int main(int argc, char** /*argv*/) {
  int* block = calloc(8, sizeof *block);
  int local[8] = {0};
  const int length = LENGTH * argc;
  fill(block);
  // CHECK: error: {{.*}} past the end of 'local' [range-exceeds-allocation]
#pragma acc serial copy(local[2 : length])
#pragma omp target map(local[2 : length])
  local[7] = 1;
  // CHECK: error: {{.*}} past the end of 'global' [range-exceeds-allocation]
#pragma acc serial copy(global[2 : length])
#pragma omp target map(global[2 : length])
  global[7] = 1;
  const int status = block[7] + local[7] + global[7] == 3 ? 0 : 3;
  free(block);
  return status;
}
