// Names reach through classes and containers, and a vector that grows frees its mapped storage.
// RUN: %{both acc-cxx} && %{both omp-cxx} && %{both clang-cxx}
#include <vector>

struct Column {
  std::vector<double> density = std::vector<double>(8);
};

int main() {
  Column column;
  double* density = column.density.data();
#pragma acc enter data copyin(density[0 : 8])
#pragma omp target enter data map(to : density[0 : 8])
#pragma acc parallel loop present(density[0 : 8])
#pragma omp target
  for (int i = 0; i < 8; i++) density[i] = 1;
#ifndef WRONG
#pragma acc exit data copyout(density[0 : 8])
#pragma omp target exit data map(from : density[0 : 8])
#endif
  density = nullptr;
  // CHECK: :[[@LINE+1]]:{{.*}} error: the host reads an old value of 'column.density[3]' [stale-on-host]
  const double sample = column.density[3];
  // CHECK: :[[@LINE+2]]:{{.*}} error: {{.*}} [stale-on-host]
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} is freed while it is mapped [unbalanced-mapping]
  column.density.resize(100);
  return sample == 1 ? 0 : 3;
}
