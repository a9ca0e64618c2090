#include <stdlib.h>

#include "openacc.h"

#define malloc pool_malloc
#define free pool_free
#include <ferry.h>

typedef struct {
  double* gravity;
  double* x;
} Model;

static double gravity[3] = {0, 0, -9.81};

int main(int argc, char** argv) {
  (void)argv;
  double* x = malloc(3 * sizeof *x);
  Model on_stack = {gravity, x};
  ferry_copyin(&on_stack);
  const Model* image = acc_deviceptr(&on_stack);
  if (image->x != x || image->gravity != acc_deviceptr(gravity)) return 2;
  ferry_copyout(&on_stack);
  ferry_copyin(x);
  ferry_copyout(x);

  Model* shared = malloc(sizeof *shared);
  *shared = (Model){gravity, NULL};
  ferry_set_strict(argc > 1);
  ferry_copyin(shared);
  ferry_update_device(shared);
  if (shared->gravity != gravity) return 3;
  ferry_copyout(shared);
  return shared->gravity == gravity ? 0 : 4;
}
