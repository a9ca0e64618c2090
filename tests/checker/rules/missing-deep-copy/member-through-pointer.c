// The member's clause goes wherever its parent is entered and left.
// RUN: %{finds}
// RUN: %{fixes acc}
#include <stdlib.h>

typedef struct { int n; double *x; } Field;

static void upload(Field *f) {
#pragma acc enter data copyin(f[0:1])
}

static void download(Field *f) {
#pragma acc exit data delete(f[0:1])
}

int main(void) {
  Field *f = malloc(sizeof *f);
  f->n = 12;
  f->x = calloc(f->n, sizeof(double));
  upload(f);
#pragma acc parallel loop present(f[0:1])
  // CHECK: :[[@LINE+1]]:{{.*}} [missing-deep-copy]
  for (int i = 0; i < f->n; i++) f->x[i] = i;
  download(f);
  return f->x[11] != 11;
}
