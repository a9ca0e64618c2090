#include <ferry.h>
#include <stdlib.h>

#ifdef _OPENMP
#pragma omp requires unified_shared_memory
#endif

int main(void) {
  double** x = malloc(sizeof *x);
  *x = calloc(1, sizeof **x);
  ferry_copyin(x);
  **x = 2; /* shared, so no update is needed */
  double seen = 0;
#pragma omp target map(from : seen)
  seen = **x;
  ferry_copyout(x);
  return seen == 2 ? 0 : 1;
}
