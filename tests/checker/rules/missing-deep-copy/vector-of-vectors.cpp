// A vector is mapped implicitly, and its rows not at all.
// RUN: %{finds}
// RUN: %{fixes omp++}
#include <vector>

int main() {
  std::vector<std::vector<int>> table(6, std::vector<int>(3, 1));
  int sum = 0;
#pragma omp target map(tofrom: sum)
  for (int r = 0; r < 6; r++)
    // CHECK: :[[@LINE+1]]:{{.*}} [missing-deep-copy]
    for (int c = 0; c < 3; c++) sum += table[r][c];
  return sum != 18;
}
