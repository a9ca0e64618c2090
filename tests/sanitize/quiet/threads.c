// Host threads launch kernels of their own, which have threads too.
// RUN: %{passes omp} && %{passes clang}
#include <stdlib.h>

int main(void) {
  long total = 0;
#pragma omp parallel for num_threads(4) reduction(+ : total)
  for (int part = 0; part < 16; part++) {
    int* values = calloc(1000, sizeof *values);
    long sum = 0;
#pragma omp target teams distribute parallel for map(values[0 : 1000]) reduction(+ : sum) \
    thread_limit(3)
    for (int i = 0; i < 1000; i++) {
      values[i] += 2;
      sum += values[i];
    }
    total += sum + values[999];
    free(values);
  }
  return total == 16 * 2002 ? 0 : 3;
}
