// The storage of a std::vector has a known extent.
// RUN: %{finds}
// RUN: %{fixes acc++}
#include <vector>

static void square(std::vector<int> &values, int first) {
  int *v = values.data();
  const int end = values.size();
// CHECK: :[[@LINE+1]]:{{.*}} [range-exceeds-allocation]
#pragma acc parallel loop copy(v[first:end])
  for (int i = first; i < end; i++) v[i] *= v[i];
}

int main() {
  std::vector<int> values(30, 3);
  square(values, 10);
  return values[9] != 3 || values[29] != 9;
}
