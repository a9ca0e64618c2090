// A pointer picks one of two arrays, of which only a part is mapped. Its accesses are judged if
// they stay within that part of each.
// RUN: ferry check %s -- -DEND=50 | FileCheck %s --check-prefix=WITHIN
// RUN: ferry check %s -- -DEND=60 | FileCheck %s --check-prefix=BEYOND
// WITHIN: no findings; {{.*}} (100%)
// BEYOND: a pointer may lead into any of several blocks
// BEYOND: judged 0 of
#include <stdlib.h>

double smooth[100], rough[100];

int main(void) {
#pragma acc enter data copyin(smooth[0 : 50], rough[0 : 50])
  double *field = (rand() & 1) ? smooth : rough;
#pragma acc parallel loop present(field[0 : 1])
  for (int i = 0; i < END; i++) field[i] = 1;
#pragma acc exit data delete (smooth[0 : 50], rough[0 : 50])
  return 0;
}
