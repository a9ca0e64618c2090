/* Between kernels the host swaps two buffers, grows one and adds another. */
// RUN: %{each-device} %s %t
#include "harness.h"

typedef struct {
  int n;
  double *now, *before, *extra;
} Field;

static double total(Field* f) {
  int n = f->n;
  double sum = 0;
  DEVICE_SUM(f, sum)
  for (int i = 0; i < n; i++) sum += f->now[i] + (f->extra ? f->extra[i] : 0);
  return sum;
}

int main(void) {
  Field* f = malloc(sizeof *f);
  *f = (Field){100, filled(100, 1), filled(100, 2), NULL};
  ferry_copyin(f);
  EXPECT(total(f) == 100);

  double* spare = f->now;
  f->now = f->before, f->before = spare;
  EXPECT(total(f) == 100);
  ferry_update_device(f);
  EXPECT(total(f) == 200);

  f->n = 50000;
  double* grown = realloc(f->now, f->n * sizeof(double));
  EXPECT(grown);
  f->now = grown;
  for (int i = 100; i < f->n; i++) f->now[i] = 2;
  f->extra = filled(f->n, 5);
  ferry_update_device(f);
  f->extra[0] = 0;
  EXPECT(total(f) == 7 * 50000);

  ferry_delete(f);
  EXPECT(!IS_PRESENT(f->now) && !IS_PRESENT(f->before) && !IS_PRESENT(f->extra));
  return 0;
}
