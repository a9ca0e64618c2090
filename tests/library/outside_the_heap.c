// Roots and targets that are globals, string literals and stack variables.
// RUN: %{each-device} %s %t
// RUN: %{each-device} %s %t -O0
#include "harness.h"

typedef struct {
  const char* name;
  const char* suffix;
  const int* primes;
  double* totals;
  double* totals_end;
  double* scratch;
  double* heap;
} Model;

static const int primes[] = {2, 3, 5, 7};
static double totals[5];
static Model global_model;

static void use(Model* model) {
  ferry_copyin(model);
  EXPECT(IS_PRESENT(model->name) && IS_PRESENT(primes + 3) && IS_PRESENT(model->scratch + 9));
  model->scratch[9] = model->heap[0] = -1;
  DEVICE_ONCE(model) {
    model->totals_end[-1] = model->name[4] + model->suffix[0] + model->primes[3];
    model->totals[0] = model->scratch[9] + model->heap[0];
    model->scratch[0] = 42;
  }
  EXPECT(totals[4] == 0);
  ferry_copyout(model);
  EXPECT(totals[4] == 'r' + 'e' + 7 && totals[0] == 9 + 3 && model->scratch[0] == 42);
  EXPECT(!IS_PRESENT(model) && !IS_PRESENT(totals));
  totals[4] = model->scratch[0] = 0;
  model->heap[0] = 3;
}

// Only a pointer arrives here, so the length has to come from the caller's frame.
static __attribute__((noinline)) void send_array(double* array, int count) {
  ferry_copyin(array);
  EXPECT(IS_PRESENT(array + count - 1));
  ferry_delete(array);
}

int main(int argc, char** argv) {
  (void)argv;
  double scratch[10] = {[9] = 9};
  Model on_stack = {"water", "er", primes, totals, totals + 5, scratch, filled(1, 3)};
  use(&on_stack);
  global_model = on_stack;
  use(&global_model);

  send_array(scratch, 10);
  double variable_length[argc + 20];
  variable_length[20] = 5;
  ferry_copyin(variable_length);
  double* first = variable_length;
  DEVICE_ONCE(first) first[20]++;
  EXPECT(variable_length[20] == 5);
  ferry_copyout(variable_length);
  EXPECT(variable_length[20] == 6);
  return 0;
}
