// A runtime call copies, and does not attach.
// RUN: %{finds}
// RUN: %{fixes acc++}
#include <openacc.h>

#include <memory>

struct Grid { int n; float *height; };

int main() {
  auto storage = std::make_unique<float[]>(16);
  Grid grid{16, storage.get()};
  Grid *g = &grid;
  acc_copyin(g, sizeof *g);
  acc_copyin(g->height, g->n * sizeof(float));
#pragma acc parallel loop present(g[0:1])
  // CHECK: :[[@LINE+1]]:{{.*}} [missing-deep-copy]
  for (int i = 0; i < g->n; i++) g->height[i] = i;
  acc_copyout(g->height, g->n * sizeof(float));
  acc_delete(g, sizeof *g);
  return storage[15] != 15;
}
