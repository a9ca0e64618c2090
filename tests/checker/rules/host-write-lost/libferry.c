// libferry brings back all of an array or member that a kernel has written.
// RUN: %{finds}
// RUN: %{breaks acc}
#include <ferry.h>
#include <stdlib.h>

struct cell { int load, flux[2], *state; };
struct grid { int n, peak, history[4], *in, *out; struct cell *cell; };

static struct grid *make(int n) {
  struct grid *g = calloc(1, sizeof *g);
  g->n = n;
  g->in = calloc(n, sizeof(int));
  g->out = calloc(n, sizeof(int));
  g->cell = calloc(n, sizeof(struct cell));
  for (int i = 0; i < n; i++) g->cell[i].state = calloc(2, sizeof(int));
  return g;
}

static struct grid *computed(void) {
  struct grid *g = make(8);
  ferry_copyin(g);
#pragma acc parallel loop present(g[0:1])
  for (int i = 1; i < g->n; i++) g->out[i] = g->cell[i].load = g->cell[i].flux[0] = i;
#pragma acc parallel loop present(g[0:1])
  for (int i = 0; i < g->n; i++) g->cell[i].state[0] = i;
#pragma acc serial present(g[0:1])
  g->peak = g->history[2] = 7;
  return g;
}

int main(void) {
  struct grid *g = computed();
  // CHECK: :[[@LINE+2]]:{{.*}} [host-write-lost]
  // CHECK: note: libferry brings it back because the device writes 'g->out[i]' here
  g->out[0] = 5;
  ferry_copyout(g);
  int kept = g->out[0];

  g = computed();
  ferry_update_host(g);
  // It comes back every time. CHECK: :[[@LINE+1]]:{{.*}} [host-write-lost]
  g->peak = 5;
  ferry_copyout(g);

  g = computed();
  // CHECK: :[[@LINE+1]]:{{.*}} [host-write-lost]
  g->history[0] = 5;
  // CHECK: :[[@LINE+1]]:{{.*}} [host-write-lost]
  g->cell[3].load = 5;
  ferry_copyout(g);

  g = computed();
  // CHECK: :[[@LINE+1]]:{{.*}} [host-write-lost]
  g->cell[3].flux[1] = 5;
  // CHECK: :[[@LINE+1]]:{{.*}} [host-write-lost]
  for (int i = 0; i < g->n; i++) g->cell[i].state[1] = 5;
  ferry_copyout(g);

  g = computed();
  // A named member always comes back. CHECK: :[[@LINE+1]]:{{.*}} [host-write-lost]
  g->in[0] = 5;
  ferry_update_host(g, "in");
  ferry_delete(g);

  g = make(8);
  ferry_create(g);
  // CHECK: :[[@LINE+2]]:{{.*}} [host-write-lost]
  // CHECK: note: libferry brings it back because this does not send it
  g->in[1] = 5;
  ferry_copyout(g);
  return kept != 5;
}
