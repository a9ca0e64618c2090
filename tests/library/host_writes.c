// Host writes that lie close to what a call or a directive moves.
// RUN: %{each-device} %s %t
#include "harness.h"

typedef struct {
  double x;
  double diagnostic;
} Particle;

typedef struct {
  double* u;
  double* v;
} Levels;

typedef struct {
  int step;
  double u[4000];
} Block;

typedef struct {
  Block* block;
} Owner;

// So many that libferry keeps no copy of them.
enum { kParticles = 400000 };

static void section_of_a_long_array(void) {
  Particle* p = calloc(kParticles, sizeof *p);
  ferry_copyin(p);
  for (int i = 0; i < kParticles; i++) p[i].diagnostic = i;
  DEVICE_ONCE(p) p[200].x = 1;
  UPDATE_DEVICE(p [10:100])
  EXPECT(p[200].x == 0);
  ferry_copyout(p);
  EXPECT(p[200].x == 1);
  for (int i = 0; i < kParticles; i++) EXPECT(p[i].diagnostic == i);
  free(p);
}

static void swapped_buffers(int count) {
  Levels* levels = malloc(count * sizeof *levels);
  double* first = filled(8, 1);
  double* second = filled(8, 2);
  for (int i = 0; i < count; i++) levels[i] = (Levels){first, second};
  ferry_copyin(levels);
  DEVICE_ONCE(levels) levels->v[0] = 3;
  *levels = (Levels){second, first};
  EXPECT(second[0] == 2);
  ferry_update_host(levels, "u");
  EXPECT(levels->u == second && levels->v == first && second[0] == 3);
  ferry_delete(levels);
  free(levels);
  free(first);
  free(second);
}

static void long_block_of_the_programs(void) {
  Block* block = calloc(1, sizeof *block);
  Owner owner = {block};
  ENTER_DATA(block [0:1])
  DEVICE_ONCE(block) block->u[3999] = 1;
  block->step = 7;
  ferry_copyin(&owner);
  ferry_update_host(&owner);
  EXPECT(block->step == 7 && block->u[3999] == 1);
  ferry_delete(&owner);
  EXIT_DATA(block [0:1])
  free(block);
}

#ifdef _OPENMP
static void send_after_a_task(void) {
  double* a = filled(8, 0);
  ferry_copyin(a);
#pragma omp parallel num_threads(1)
  {
#pragma omp task depend(out : a[0])
    for (int i = 0; i < 8; i++) a[i] = 1;
#pragma omp target update to(a[0 : 8]) depend(in : a[0])
  }
  a[1] = 7;
  ferry_copyout(a);
  EXPECT(a[1] == 7);
  free(a);
}
#endif

int main(void) {
  section_of_a_long_array();
  swapped_buffers(1);
  swapped_buffers(kParticles);
  long_block_of_the_programs();
#ifdef _OPENMP
  send_after_a_task();
#endif
}
