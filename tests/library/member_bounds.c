// An update of a member stays out of its neighbours in a pool, and does not come back round to its
// owner. A kernel may fill an array beyond its shape.
// RUN: %{each-device} %s %t
#include "harness.h"

typedef struct Model Model;

typedef struct {
  Model* owner;
  double* values;
} Halo;

typedef struct {
  double* home;
} Particle;

struct Model {
  double* result; /* these three share one allocation */
  double* shaped;
  double* named;
  Halo* halo;
  int count;
  Particle* particles;
};

enum { N = 10 };

FERRY_SHAPE(Model, shaped, 0 : N);
FERRY_SHAPE(Model, particles, 0 : self->count);

int main(void) {
  double* pool = filled(3 * N, 1);
  Model* model = malloc(sizeof *model);
  *model =
      (Model){pool + 2 * N, pool + N, pool, malloc(sizeof(Halo)), 0, malloc(N * sizeof(Particle))};
  *model->halo = (Halo){model, filled(1, 1)};
  ferry_add_block(model->named, N * sizeof(double));
  ferry_copyin(model);
  DEVICE_ONCE(model) {
    model->result[0] = 7;
    model->particles[model->count++].home = model->result;
  }

  model->shaped[N - 1] = model->named[0] = *model->halo->values = 2;
  ferry_update_device(model, "shaped,named,halo");
  DEVICE_ONCE(model)
  model->shaped[0] =
      model->result[0] + model->shaped[N - 1] + model->named[0] + *model->halo->values;
  ferry_update_host(model, "shaped,halo");
  EXPECT(model->shaped[0] == 13 && model->result[0] == 1 && model->count == 0);

  ferry_update_host(model, "particles,count");
  EXPECT(model->count == 1 && model->particles[0].home == model->result);
  ferry_copyout(model);
  EXPECT(model->result[0] == 7);
  return 0;
}
