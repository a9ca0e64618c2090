// Equal arrays start at different offsets in a page, which is faster, and still lie far apart.
// RUN: %{both acc} && %{both omp}
#include <stdint.h>

enum { kLength = 1024, kPageSize = 4096 };

#ifdef WRONG
#define LAST (2 * kLength - 1)
#else
#define LAST (kLength - 1)
#endif

static int first[kLength];
static int second[kLength];
static int third[kLength];
static int fourth[kLength];

static int share_an_offset(const int* left, const int* right) {
  int result = 0;
#pragma acc serial present(left[0 : kLength], right[0 : kLength]) copyout(result)
#pragma omp target map(from : result)
  result = ((uintptr_t)left - (uintptr_t)right) % kPageSize == 0;
  return result;
}

static void mark(int* values, int index) {
#pragma acc serial present(values[0 : kLength])
#pragma omp target
  values[index] = 1;
}

int main(int argc, char** /*argv*/) {
  const int last = LAST * argc;
  int shared = 0;
#pragma acc data copy(first, second)
#pragma omp target data map(first, second)
  {
    shared += share_an_offset(first, second);
    // CHECK: error: the device writes 'values[2047]', but only {{.*}} [range-too-small]
    mark(first, last);
  }
#pragma acc enter data create(third, fourth)
#pragma omp target enter data map(alloc : third, fourth)
  shared += share_an_offset(third, fourth);
  // CHECK: error: the device writes 'third[2047]', but only {{.*}} [range-too-small]
#pragma acc serial present(third)
#pragma omp target
  third[last] = 1;
#pragma acc exit data delete(third, fourth)
#pragma omp target exit data map(delete : third, fourth)
  return shared == 0 && first[kLength - 1] == 1 ? 0 : 3;
}
