// A struct that holds device addresses is copied shallowly on purpose.
// RUN: %{passes omp}
#include <omp.h>

struct view { int n; int *x; };

int main(void) {
  int device = omp_get_default_device(), last = 0;
  struct view v = {8, omp_target_alloc(8 * sizeof(int), device)};
#pragma omp target map(to: v)
  for (int i = 0; i < v.n; i++) v.x[i] = i;
  omp_target_memcpy(&last, v.x, sizeof last, 0, 7 * sizeof last, omp_get_initial_device(), device);
  omp_target_free(v.x, device);
  return last != 7;
}
