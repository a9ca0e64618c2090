// The kernel is in a lambda, and the host reads through iterators.
// RUN: %{finds}
// RUN: %{breaks acc++}
// RUN: %{fixes acc++}
#include <vector>

int main() {
  std::vector<double> values(20, 1.0);
  auto twice = [&] {
    double *v = values.data();
    const int n = values.size();
#pragma acc parallel loop copyin(v[0:n])
    for (int i = 0; i < n; i++) v[i] *= 2;
  };
  twice();
  double sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  for (double value : values) sum += value;
  return sum != 40;
}
