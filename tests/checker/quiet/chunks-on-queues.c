// A pipeline moves one chunk at a time, on alternating queues.
// RUN: %{passes acc}
#include <stdlib.h>

int main(void) {
  int chunks = 8, length = 16, *x = malloc(chunks * length * sizeof *x), sum = 0;
  for (int i = 0; i < chunks * length; i++) x[i] = 1;
#pragma acc data create(x[0:chunks * length])
  {
    for (int c = 0; c < chunks; c++) {
#pragma acc update device(x[c * length:length]) async(c % 2)
#pragma acc parallel loop async(c % 2)
      for (int i = c * length; i < (c + 1) * length; i++) x[i]++;
#pragma acc update self(x[c * length:length]) async(c % 2)
    }
#pragma acc wait
  }
  for (int i = 0; i < chunks * length; i++) sum += x[i];
  return sum != 256;
}
