// Work space is followed if acc_map_data gives it its memory, or if a library fills it.
// RUN: ferry check %s | FileCheck %s
// CHECK: no findings; {{.*}} (100%)
// The host's values may travel through the other address, unseen.
// RUN: ferry check %s -- -DFILLED > %t; test $? = 2 && FileCheck %s --check-prefix=FILLED < %t
// FILLED: not checked: this uses the data in a way that is not followed
#include <math.h>
#include <openacc.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  double* work = malloc(8 * sizeof(double));
  double* wholes = malloc(8 * sizeof(double));
  double* other = malloc(8 * sizeof(double));
  void* memory = acc_malloc(8 * sizeof(double));
  acc_map_data(work, memory, 8 * sizeof(double));
#ifdef FILLED
  for (int i = 0; i < 8; i++) work[i] = i;
  acc_memcpy_to_device(memory, work, 8 * sizeof(double));
#endif
#pragma acc enter data create(wholes[0:8], other[0:8])
#pragma acc host_data use_device(wholes, other)
  modf(1.5, argc > 1 ? wholes : other);
#pragma acc parallel loop present(work[0:8], wholes[0:8])
  for (int i = 0; i < 8; i++) work[i] += wholes[0];
}
