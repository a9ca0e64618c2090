// `deviceptr` maps nothing, so its region may end before its queues do.
// RUN: %{passes acc}
#include <openacc.h>

int main(void) {
  int last = 0;
  int* counts = acc_malloc(8 * sizeof *counts);
#pragma acc data deviceptr(counts)
  {
#pragma acc parallel loop async(1)
    for (int i = 0; i < 8; i++) counts[i] = i;
  }
#pragma acc wait
  acc_memcpy_from_device(&last, counts + 7, sizeof last);
  acc_free(counts);
  return last == 7 ? 0 : 3;
}
