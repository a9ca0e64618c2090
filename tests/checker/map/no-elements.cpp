// A vector or a new array may be empty, but its size is never negative.
// RUN: %{maps acc++} && ./a.out 0
// RUN: %{maps as omp++} && ./a.out 0
// RUN: %{reads}
// CHECK-NOT: if(
#include <cstdlib>
#include <vector>

static void add(int n, double* to, const double* from) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) to[i] += from[i];
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 3000;
  std::vector<double> ones(n, 1);
  double* sums = new double[n]();
  for (int step = 0; step < 3; step++) add(n, sums, ones.data());
  double total = 0;
  for (int i = 0; i < n; i++) total += sums[i];
  delete[] sums;
  return total != 3 * n;
}
