// The host may grow a vector of a mapped graph, unless the device holds its only results.
// RUN: %{passes acc++}
// RUN: not ferry check %s -- -DGROWS_RESULTS | grep -F '[unbalanced-mapping]'
#include <ferry.h>
#include <vector>

struct Field {
  std::vector<double> log, value;
};

int main() {
  Field field;
  field.log.resize(2);
  field.value.resize(8);
  ferry_copyin(&field);
  double* value = field.value.data();
  for (int step = 0; step < 10; step++) {
#pragma acc parallel loop present(value[0:8])
    for (int i = 0; i < 8; i++) value[i] += i;
#ifdef GROWS_RESULTS
    field.value.push_back(0);
#endif
    ferry_update_host(&field);
    field.log.push_back(value[1]);
  }
  ferry_copyout(&field);
  return field.log.back() != 10;
}
