// Each vector is judged on its own, and the fix sends the write that would be lost.
// RUN: %{finds}
// RUN: cp %s %t.cpp && ferry check --unsafe-fixes %t.cpp
#include <ferry.h>
#include <vector>

struct Field {
  std::vector<double> log, value;
  int step = 0;
};

int main() {
  Field field;
  field.log.resize(8);
  field.value.resize(8);
  ferry_copyin(&field);
  double* value = field.value.data();
#pragma acc parallel loop present(value[0:8])
  for (int i = 1; i < 8; i++) value[i] = i;
  field.step = 1;
  field.log[0] = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} [host-write-lost]
  field.value[0] = 1;
  ferry_copyout(&field);
  return field.step + field.log[0] + field.value[0] != 3;
}
