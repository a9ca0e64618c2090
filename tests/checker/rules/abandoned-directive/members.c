// Entries and exits become calls, beside data that needs none. Extents may be any expression.
// RUN: %{finds}
// RUN: %{fixes acc}
// RUN: FileCheck %s --check-prefix=FIXED < %t.fixed.c
#include <stdlib.h>

#define HALO 1
enum { kColumns = 4 };

typedef struct table {
  int height;
  double **rows;
  // CHECK: :[[@LINE+1]]:1: error: 'acc shape' never became part of OpenACC
#pragma acc shape(rows[:height + 2 * HALO][kColumns]) \
    init_needed(height)
  char *title;
  // CHECK: :[[@LINE+1]]:1: error: 'acc shape' never
#pragma acc shape exclude(title)
} Table;
// FIXED: {{^}}} Table;
// FIXED-NEXT: {{^}}FERRY_SHAPE(Table, rows, 0:self->height + 2 * HALO, 0:kColumns);
// FIXED-NEXT: {{^}}FERRY_POLICY(Table, title, skip);

struct model {
  Table table;
};

int main(void) {
  int uses_device = 1;
  struct model *m = malloc(sizeof *m);
  double scale[1] = {3};
  m->table = (Table){2, malloc(4 * sizeof(double *))};
  for (int r = 0; r < 4; r++) m->table.rows[r] = calloc(kColumns, sizeof(double));
#pragma acc enter data copyin(m[0:1], scale) if (uses_device)
  // FIXED: {{^}}  if (uses_device) ferry_copyin(m);
  // FIXED-NEXT: {{^}}#pragma acc enter data copyin(scale) if (uses_device)
  m->table.rows[3][3] = 2;
#pragma acc update device(m[0:1])
#pragma acc parallel loop present(m[0:1], scale)
  for (int r = 0; r < 4; r++) m->table.rows[r][3] *= scale[0];
#pragma acc exit data copyout(m[0:1]) delete(scale)
  return m->table.rows[3][3] != 6;
}
// CHECK: not checked: this uses the data in a way that is not followed
