// A mapper does the deep copy, named or not.
// RUN: ferry check %s
#include <stdlib.h>

typedef struct { int n; int *x; } Row;
#pragma omp declare mapper(Row r) map(r, r.x[0:r.n])

int main(void) {
  Row row = {4, calloc(4, sizeof(int))}, rows[3];
  for (int r = 0; r < 3; r++) rows[r] = (Row){4, calloc(4, sizeof(int))};
#pragma omp target
  for (int i = 0; i < row.n; i++) row.x[i] = i;
#pragma omp target map(tofrom: rows[0:3])
  for (int r = 0; r < 3; r++) rows[r].x[3] = r;
  return row.x[3] != 3 || rows[2].x[3] != 2;
}
