// Streams, strings and other containers in a time loop do not hide the mistake.
// RUN: %{finds}
#include <iostream>
#include <map>
#include <string>
#include <vector>

int main(int argc, char **argv) {
  const int n = argc > 1 ? std::stoi(argv[1]) : 8;
  std::vector<double> values(n);
  std::map<std::string, int> counts;
  double *v = values.data();
#pragma omp target enter data map(to: v[0:n])
  for (int step = 0; step < 100; step++) {
#pragma omp target
    for (int i = 0; i < n; i++) v[i]++;
    std::cout << "step " << ++counts["steps"] << std::endl;
  }
#pragma omp target exit data map(delete: v[0:n])
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  std::cout << values.back() << '\n';
}
