// malloc and new are tracked with jemalloc, tcmalloc or AddressSanitizer underneath.
// RUN: g++ %{acc} -O2 %s -I%S/Inputs %{libferry} -Wl,--no-as-needed -l:libjemalloc.so.2 -o %t && ferry run %t
// RUN: g++ %{acc} -O2 %s -I%S/Inputs %{libferry} -Wl,--no-as-needed -l:libtcmalloc_minimal.so.4 -o %t && ferry run %t
// RUN: g++ %{acc} -fsanitize=address %s -I%S/Inputs %{libferry} -o %t
// RUN: env ASAN_OPTIONS=detect_leaks=0 ferry run %t
// RUN: env ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=1 ferry run %t
#include <vector>

#include "harness.h"

namespace {

struct alignas(64) Aligned {
  double value = 3;
};

double global_values[3] = {4, 4, 4};

struct Model {
  std::vector<double*> rows;
  std::vector<double> values = std::vector<double>(100, 1);
  double* array = new double[5]{2};
  Aligned* aligned = new (std::nothrow) Aligned;
  double* global = global_values;
  double* local = nullptr;
};

constexpr int kRows = 1000;

}  // namespace

int main() {
  double local[2] = {5, 5};
  Model on_stack;
  Model* model = &on_stack;
  model->local = local;
  std::vector<double*> between;
  for (int i = 0; i < kRows; ++i) {
    model->rows.push_back(filled(2, i));
    between.push_back(filled(2, 0));
  }
  for (double* block : between) free(block);

  ferry_copyin(model);
  // These take the places between the rows, which must not look present.
  for (double*& block : between) {
    block = filled(2, 9);
    EXPECT(!IS_PRESENT(block));
  }
  DEVICE_ONCE(model) {
    for (double* row : model->rows) row[1] += 1;
    model->local[1] +=
        model->values[99]++ + model->array[0]++ + model->aligned->value++ + model->global[2]++;
  }
  EXPECT(local[1] == 5 && model->values[99] == 1 && model->array[0] == 2 &&
         model->aligned->value == 3);

  delete[] model->array;
  ferry_copyout(model);
  EXPECT(local[1] == 15 && model->values[99] == 2 && model->aligned->value == 4 &&
         global_values[2] == 5);
  for (int i = 0; i < kRows; ++i) EXPECT(model->rows[i][1] == i + 1 && between[i][1] == 9);
  return 0;
}
