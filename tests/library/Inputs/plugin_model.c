/* A library with a type, a shape and a global of its own. */
#include "harness.h"

struct Model {
  int size;
  double* values;
  double* table;
};

FERRY_SHAPE(struct Model, values, 1 : self->size);

static double table[4] = {1, 2, 3, 4};

struct Model* new_model(void) {
  struct Model* model = malloc(sizeof *model);
  *model = (struct Model){8, filled(8, 10) - 1, table};
  return model;
}

void advance(struct Model* model) {
  DEVICE_ONCE(model) model->values[8] += model->table[3]++;
}

double last_value(const struct Model* model) {
  return model->values[8];
}
