// What lies between the blocks is neither present nor touched, and the heap may change meanwhile.
// RUN: %{each-device} %s %t
#include "harness.h"

static void fragmented(int count, int all_present) {
  double** rows = malloc(count * sizeof *rows);
  double** others = malloc(count * sizeof *others);
  for (int i = 0; i < count; i++) {
    rows[i] = filled(5, i);
    others[i] = filled(5, -1);
  }
  ferry_copyin(rows);
  for (int i = 0; i < count; i++) {
    EXPECT(!IS_PRESENT(others[i]) && (!all_present || IS_PRESENT(rows[i])));
    if (i % 2) free(others[i]);
    if (i % 2) others[i] = filled(5, 0);
    others[i][0] = 7;
  }
  // These go into the gaps of the first graph's image.
  ferry_copyin(others);
  ferry_update_device(rows);
#pragma acc data present(others[0 : count])
  DEVICE_LOOP(rows)
  for (int i = 0; i < count; i++) rows[i][4] += others[i][0]++;
  ferry_copyout(rows);
  for (int i = 0; i < count; i++) EXPECT(rows[i][4] == i + 7 && others[i][0] == 7);
  ferry_copyout(others);
  for (int i = 0; i < count; i++) EXPECT(others[i][0] == 8);
}

static void freed_while_mapped(void) {
  double** rows = malloc(3 * sizeof *rows);
  for (int i = 0; i < 3; i++) rows[i] = filled(5, 1);
  ferry_copyin(rows);
  DATA_REGION(rows [0:3]) {
    free(rows[1]);
    rows[1] = NULL;
    double* successor = filled(5, 2);
    DEVICE_ONCE(rows)
    rows[2][0] = 3;
    ferry_update_host(rows);
    EXPECT(rows[1] == NULL && successor[0] == 2 && !IS_PRESENT(successor) && rows[2][0] == 3);
  }
  EXPECT(IS_PRESENT(rows[0]) && IS_PRESENT(rows[2]));
  ferry_delete(rows);
}

int main(void) {
  freed_while_mapped();
  fragmented(12000, 1);
  fragmented(100000, 0);
  return 0;
}
