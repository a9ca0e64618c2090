// The storage goes first.
// RUN: %{finds}
// RUN: %{fixes omp}
#include <stdlib.h>

struct recipe { int n; int *grams; };

static void close_recipe(struct recipe *r) {
  // CHECK: :[[@LINE+1]]:{{.*}} [unbalanced-mapping]
  free(r->grams);
#pragma omp target exit data map(release: r->grams[0:r->n])
}

static int weigh(int each) {
  struct recipe r = {8, malloc(8 * sizeof(int))};
  int sum = 0, *grams = r.grams;
  for (int i = 0; i < 8; i++) grams[i] = each;
#pragma omp target enter data map(to: r.grams[0:8])
#pragma omp target teams distribute parallel for reduction(+: sum)
  for (int i = 0; i < 8; i++) sum += grams[i];
  close_recipe(&r);
  return sum;
}

int main(void) { return weigh(1) != 8 || weigh(2) != 16; }
