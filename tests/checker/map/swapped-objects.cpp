// `std::swap` of two objects leaves their vectors' elements on the device.
// RUN: %{maps acc++}
// RUN: %{says}
// RUN: %{maps as omp++}
// SAYS: next.cells.data(), now.cells.data(): copied in
#include <utility>
#include <vector>

struct Field {
  std::vector<double> cells;
  explicit Field(int n) : cells(n) {}
  double& operator()(int i) { return cells[i]; }
};

int main() {
  Field now(1000), next(1000);
  for (int step = 0; step < 5; step++) {
#pragma acc parallel loop
    for (int i = 1; i < 1000; i++) next(i) = now(i - 1) + 1;
    std::swap(now, next);
  }
  return now(500) != 5;
}
