// A copy back of a whole graph leaves alone what only the host has changed.
// RUN: %{passes acc}
#include <ferry.h>
#include <stdlib.h>

struct cell { int wall, load, flux[2]; };
struct grid { int n, step, peak, history[4], *in, *out; struct cell *cell; };

static struct grid *make(int n) {
  struct grid *g = calloc(1, sizeof *g);
  g->n = n;
  g->in = calloc(n, sizeof(int));
  g->out = calloc(n, sizeof(int));
  g->cell = calloc(n, sizeof(struct cell));
  return g;
}

static void compute(struct grid *g) {
#pragma acc parallel loop present(g[0:1])
  for (int i = 0; i < g->n; i++) g->out[i] = i;
}

static int other_members_and_arrays(void) {
  struct grid *g = make(8);
  ferry_copyin(g);
  for (int step = 0; step < 10; step++) {
    compute(g);
#pragma acc serial present(g[0:1])
    g->peak = g->out[7];
    g->step++;
    g->history[1] = step;
    ferry_update_host(g);
  }
  g->in[0] = 5;
  ferry_copyout(g);
  return g->step != 10 || g->history[1] != 9 || g->in[0] != 5 || g->peak != 7 || g->out[7] != 7;
}

static int other_elements(void) {
  struct grid *g = make(8);
  g->cell[2].wall = 1;
  ferry_copyin(g);
#pragma acc parallel loop present(g[0:1])
  for (int i = 1; i < g->n; i++) {
    g->cell[i].flux[0] = i;
    if (!g->cell[i].wall) g->cell[i].load = i;
  }
  g->cell[0].flux[0] = 9;
  g->cell[2].load = 9;
  for (int i = 0; i < g->n; i++) g->cell[i].wall = 2;
  ferry_copyout(g);
  return g->cell[0].flux[0] != 9 || g->cell[2].load != 9 || g->cell[3].wall != 2;
}

static int sent_again(void) {
  struct grid *g = make(8);
  ferry_copyin(g);
  compute(g);
  ferry_update_host(g);
  ferry_update_device(g, "out");
  g->out[0] = 5;
  ferry_copyout(g);
  return g->out[0] != 5;
}

static int one_side_or_the_other(int on_host) {
  struct grid *g = make(8);
  ferry_copyin(g);
  if (!on_host) compute(g);
  if (on_host) g->out[7] = 7;
  ferry_copyout(g);
  return g->out[7] != 7;
}

static int created(void) {
  struct grid *g = make(8);
  ferry_create(g);
  compute(g);
  g->step = 1;
  ferry_copyout(g);
  return g->step != 1;
}

static int member_as_root(void) {
  struct { int step; struct grid grid; } *model = calloc(1, sizeof *model);
  model->grid = *make(8);
  ferry_copyin(&model->grid);
  compute(&model->grid);
  model->step = 1;
  ferry_copyout(&model->grid);
  return model->step != 1;
}

static int arena(void) {
  int *pool = calloc(16, sizeof(int));
  struct grid g = {.n = 8, .in = pool + 8, .out = pool};
  ferry_copyin(&g);
  compute(&g);
  g.in[0] = 5;
  ferry_copyout(&g);
  return g.in[0] != 5;
}

static int relinked(void) {
  struct grid *g = make(8);
  int *old = g->out;
  ferry_copyin(g);
  compute(g);
  g->out = calloc(8, sizeof(int));
  ferry_copyout(g);
  int last = old[7];
  free(old);
  return last != 7 || g->out[7] != 0;
}

static int linked_later(void) {
  struct grid g = {.n = 8};
  ferry_copyin(&g);
  g.out = calloc(8, sizeof(int));
  ferry_update_device(&g);
  compute(&g);
  ferry_copyout(&g);
  return g.out[7] != 7;
}

int main(int argc, char **argv) {
  return other_members_and_arrays() | other_elements() | sent_again() |
         one_side_or_the_other(argc > 1) | created() | member_as_root() | arena() | relinked() |
         linked_later();
}
