// A vector frees its storage when it goes out of scope.
// RUN: %{finds}
// RUN: %{breaks acc++}
// RUN: %{fixes acc++}
#include <vector>

static int sum_of(int each) {
  std::vector<int> values(64, each);
  int *v = values.data(), sum = 0;
// CHECK: :[[@LINE+1]]:{{.*}} [unbalanced-mapping]
#pragma acc enter data copyin(v[0:64])
#pragma acc parallel loop present(v[0:64]) reduction(+: sum)
  for (int i = 0; i < 64; i++) sum += v[i];
  return sum;
}

int main() { return sum_of(1) != 64 || sum_of(2) != 128; }
