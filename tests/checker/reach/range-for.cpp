// A finding in a range-based loop names the range.
// RUN: %{finds}
#include <vector>

int main() {
  std::vector<double> heat(8, 1);
  double *data = heat.data(), total = 0;
#pragma acc parallel loop copyin(data[0:8])
  for (int i = 0; i < 8; i++) data[i] = 2;
  // CHECK: :[[@LINE+1]]:{{.*}} an old value of 'heat'
  for (double value : heat) total += value;
  return total != 16;
}
