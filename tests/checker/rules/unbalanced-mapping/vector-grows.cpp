// Growing a vector moves its storage.
// RUN: %{finds}
#include <vector>

int main() {
  std::vector<int> values(10);
  int *v = values.data();
#pragma omp target enter data map(to: v[0:10])
  // CHECK: :[[@LINE+1]]:{{.*}} [unbalanced-mapping]
  values.resize(100);
}
