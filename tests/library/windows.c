/* Nested data regions name two separate windows of one array, and one kernel uses both. */
// RUN: %{each-device} %s %t
#include "harness.h"

int main(void) {
  double* line = filled(400, 1);
  for (int i = 300; i < 350; i++) line[i] = i;

  ferry_copyin(line);
  line[310] = -1;
#ifdef _OPENACC
#pragma acc data copyin(line[0 : 50])
#pragma acc data copyin(line[300 : 50])
#else
#pragma omp target data map(to : line[0 : 50])
#pragma omp target data map(to : line[300 : 50])
#endif
  {
    DEVICE_LOOP(line)
    for (int i = 0; i < 50; i++) line[i] += line[300 + i];
  }
  EXPECT(line[10] == 1);
  ferry_copyout(line);

  for (int i = 0; i < 50; i++) EXPECT(line[i] == 301 + i);
  return 0;
}
