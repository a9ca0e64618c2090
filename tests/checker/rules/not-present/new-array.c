// One of the global arrays was left out of the set-up.
// RUN: %{finds}
// RUN: %{breaks acc}
// RUN: %{fixes acc}
#include <stdlib.h>

static double *area, *shade, *watts;
static int panels = 30;

static void set_up(void) {
  area = malloc(panels * sizeof *area), shade = malloc(panels * sizeof *shade), watts = malloc(panels * sizeof *watts);
  for (int p = 0; p < panels; p++) area[p] = 2, shade[p] = 0.5;
#pragma acc enter data copyin(area[0:panels]) create(watts[0:panels])
}

int main(void) {
  set_up();
// CHECK: :[[@LINE+1]]:{{.*}} [not-present]
#pragma acc parallel loop present(area[0:panels], shade[0:panels], watts[0:panels])
  for (int p = 0; p < panels; p++) watts[p] = area[p] * shade[p];
#pragma acc exit data copyout(watts[0:panels])
  return watts[29] != 1;
}
