// A member that this build never sets, of a type that it never defines, must not fail a call.
// RUN: %{each-device} %s %t
#include "harness.h"

typedef struct {
  double* values;
  struct Forcing* forcing;
} Data;

int main(void) {
  double* other = filled(8, 1);
  Data on_stack = {filled(4, 2), (struct Forcing*)other};
  Data* data = &on_stack;
  EXPECT_REACHES(data, data->values[3]);

  data = malloc(sizeof *data);
  *data = (Data){on_stack.values, (struct Forcing*)(other + 3)};
  EXPECT_REACHES(data, data->values[3]);
  EXPECT(data->forcing == (struct Forcing*)(other + 3));
  free(data);
  free(other);
  free(on_stack.values);
}
