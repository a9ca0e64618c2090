// Blocks are reference-counted, between roots and with the program's own directives.
// RUN: %{each-device} %s %t
#include "harness.h"

typedef struct {
  double* own;
  double* shared;
} Patch;

static Patch* new_patch(double* shared) {
  Patch* patch = malloc(sizeof *patch);
  *patch = (Patch){filled(4, 1), shared};
  return patch;
}

static void add_shared(Patch* patch) {
  DEVICE_ONCE(patch)
  patch->own[0] += patch->shared[0]++;
}

static void two_roots(void) {
  double* shared = filled(4, 10);
  Patch* first = new_patch(shared);
  Patch* second = new_patch(shared);
  ferry_copyin(first);
  shared[0] = -1;
  ferry_copyin(second);
  ferry_copyin(second);
  add_shared(first);

  ferry_copyout(first);
  EXPECT(first->own[0] == 11 && !IS_PRESENT(first->own) && IS_PRESENT(shared) && shared[0] == -1);
  add_shared(second);
  ferry_copyout(second);
  EXPECT(second->own[0] == 1 && IS_PRESENT(second));
  ferry_copyout(second);
  EXPECT(second->own[0] == 12 && shared[0] == 12 && !IS_PRESENT(shared));
}

static void link_changed_in_shared_block(void) {
  Patch* patch = new_patch(filled(4, 10));
  Patch** first = malloc(sizeof(Patch*));
  Patch** second = malloc(sizeof(Patch*));
  *first = *second = patch;
  ferry_copyin(first);
  ferry_copyin(second);
  patch->shared = filled(4, 20);
  ferry_update_device(first);
  ferry_delete(first);
  add_shared(patch);
  ferry_copyout(second);
  EXPECT(patch->own[0] == 21 && patch->shared[0] == 21);
}

static void target_mapped_by_program(void) {
  double* shared = filled(4, 10);
  Patch* patch = new_patch(shared);
  ENTER_DATA(shared [0:4])
  shared[0] = -1;
  ferry_copyin(patch);
  add_shared(patch);
  ferry_copyout(patch);
  EXPECT(patch->own[0] == 11 && patch->shared == shared && shared[0] == -1);
  EXIT_DATA(shared [0:4])
  EXPECT(shared[0] == 11 && !IS_PRESENT(shared));
}

static void root_mapped_by_program(void) {
  Patch* patch = new_patch(filled(4, 10));
  double* own = patch->own;
  DATA_REGION(patch [0:1]) {
    ferry_copyin(patch);
    add_shared(patch);
    EXPECT(own[0] == 1);
    ferry_copyout(patch);
  }
  EXPECT(patch->own == own && own[0] == 11);
}

static void program_lets_go_first(void) {
  double* shared = filled(4, 10);
  Patch* patch = new_patch(shared);
  ENTER_DATA(shared [0:4])
  ferry_copyin(patch);
  EXIT_DATA(shared [0:4])
  add_shared(patch);
  ferry_copyout(patch);
  EXPECT(shared[0] == 11 && !IS_PRESENT(shared));
}

static void two_roots_in_one_block(void) {
  struct {
    int count;
    Patch patch;
    double* extra;
  }* both = malloc(sizeof *both);
  both->patch = (Patch){filled(1, 1), filled(1, 2)};
  both->extra = filled(1, 3);
  ferry_copyin(&both->patch);
  ferry_copyin(both);
  both->extra[0] = -1;
  DEVICE_ONCE(both)
  both->patch.own[0] = both->extra[0];
  ferry_delete(both);
  ferry_copyout(&both->patch);
  EXPECT(both->patch.own[0] == 3 && both->extra[0] == -1);
}

int main(void) {
  two_roots();
  link_changed_in_shared_block();
  target_mapped_by_program();
  root_mapped_by_program();
  program_lets_go_first();
  two_roots_in_one_block();
  return 0;
}
