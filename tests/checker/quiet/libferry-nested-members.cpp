// A named member brings all that it points at, also through a vector or an array of pointers.
// RUN: %{passes acc++}
#include <ferry.h>
#include <vector>

struct Field {
  std::vector<double> value;
  double* level[2];
};

int main() {
  Field field{std::vector<double>(8), {new double[8](), new double[8]()}};
  ferry_copyin(&field);
  double* value = field.value.data();
  double* next = field.level[1];
#pragma acc parallel loop present(value[0:8], next[0:8])
  for (int i = 0; i < 8; i++) value[i] = next[i] = i;
  ferry_update_host(&field, "value, level");
  const bool is_right = field.value[3] == 3 && field.level[1][4] == 4;
  // libferry unmaps what is freed.
  delete[] field.level[0];
  delete[] field.level[1];
  return is_right ? 0 : 1;
}
