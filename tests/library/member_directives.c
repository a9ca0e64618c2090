// A directive that names a pointer member leaves libferry's link on the device as it was.
// RUN: %{each-device} %s %t
#include "harness.h"

typedef struct {
  int count;
  double* values;
  double* later;
} Vector;

static void add_one(Vector* vector) {
  int count = vector->count;
#pragma acc parallel loop present(vector->values[0 : count])
#pragma omp target teams distribute parallel for map(vector->values[0 : count])
  for (int i = 0; i < count; i++) vector->values[i]++;
  DEVICE_LOOP(vector)
  for (int i = 0; i < count; i++) vector->values[i] *= 2;
}

int main(void) {
  Vector* vector = malloc(sizeof *vector);
  *vector = (Vector){10, NULL, filled(10, 1)};
  ferry_copyin(vector);
  vector->values = vector->later;
  ferry_update_device(vector);

  add_one(vector);
  add_one(vector);
  EXPECT(vector->values[9] == 1);
  ferry_copyout(vector);
  EXPECT(vector->values == vector->later && vector->values[9] == 10);
  return 0;
}
