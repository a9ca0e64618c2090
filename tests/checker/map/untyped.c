// Data that passes through a void*: from an allocator, and in a swap of so many bytes.
// RUN: %{maps acc}
#include <stdlib.h>
#include <string.h>

typedef struct {
  double *u, *v;
} Pair;

static void* aligned(size_t bytes) {
  void* block;
  if (posix_memalign(&block, 64, bytes)) exit(1);
  return block;
}

static double* from_to(int first, int last) {
  double* block = aligned((last - first + 1) * sizeof(double));
  return block - first;
}

static void exchange(void* left, void* right, size_t bytes) {
  char kept[64];
  memcpy(kept, left, bytes);
  memcpy(left, right, bytes);
  memcpy(right, kept, bytes);
}

int main(void) {
  double* x = from_to(-2, 31);
  Pair pair = {calloc(20, sizeof(double)), calloc(20, sizeof(double))};
#pragma acc parallel loop
  for (int i = -2; i < 32; i++) x[i] = i;
#pragma acc parallel loop
  for (int i = 0; i < 20; i++) pair.v[i] = pair.u[i] + x[i];
  exchange(&pair.u, &pair.v, sizeof pair.u);
  const int is_wrong = pair.u[2] != 2 || x[-1] != -1;
  free(x - 2);
  return is_wrong;
}
