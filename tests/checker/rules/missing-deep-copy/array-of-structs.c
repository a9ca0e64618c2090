// The outer levels are attached, and the innermost is not.
// RUN: %{finds}
// RUN: %{fixes acc}
#include <stdlib.h>

struct wagon { int boxes; int *weight; };
struct train { int wagons; struct wagon *wagon; };

int main(void) {
  struct train t = {6, malloc(6 * sizeof(struct wagon))};
  for (int w = 0; w < t.wagons; w++) {
    t.wagon[w].boxes = w + 1;
    t.wagon[w].weight = malloc((w + 1) * sizeof(int));
    for (int b = 0; b <= w; b++) t.wagon[w].weight[b] = 2;
  }
  int total = 0;
#pragma acc enter data copyin(t)
#pragma acc enter data copyin(t.wagon[0:t.wagons])
#pragma acc parallel loop present(t) reduction(+: total)
  for (int w = 0; w < t.wagons; w++)
    // CHECK: :[[@LINE+1]]:{{.*}} [missing-deep-copy]
    for (int b = 0; b < t.wagon[w].boxes; b++) total += t.wagon[w].weight[b];
#pragma acc exit data delete(t.wagon[0:t.wagons])
#pragma acc exit data delete(t)
  return total != 42;
}
