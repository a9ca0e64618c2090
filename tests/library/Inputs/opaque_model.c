// Defines a type that its users see only as a declaration. It compiles as C and as C++.
#include "harness.h"

struct Model {
  double* values;
};

struct Model* new_model(double value) {
  struct Model* model = (struct Model*)malloc(sizeof *model);
  model->values = filled(3, value);
  return model;
}

double* values_of(struct Model* model) {
  return model->values;
}
