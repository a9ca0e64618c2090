// A method that the kernel calls reaches the storage of a member vector.
// RUN: %{finds}
// RUN: %{fixes omp++}
#include <vector>

class Table {
 public:
  explicit Table(int n) : values_(n, 1) {}
  int &at(int i) { return values_[i]; }

 private:
  std::vector<int> values_;
};

int main() {
  Table table(25);
#pragma omp target map(tofrom: table)
  // CHECK: :[[@LINE+1]]:{{.*}} [missing-deep-copy]
  for (int i = 0; i < 25; i++) table.at(i) += i;
  return table.at(24) != 25;
}
