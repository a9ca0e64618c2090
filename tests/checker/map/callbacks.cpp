// The library calls the program's constructors, operators and function objects, which read results.
// RUN: %{maps acc++}
#include <algorithm>
#include <vector>

namespace {

double key[8], weight[8], height[8];

struct Item {
  explicit Item(int index) : index(index), mass(weight[index]) {}
  bool operator<(const Item& other) const { return key[index] < key[other.index]; }
  int index;
  double mass;
};

struct Lookup {
  template <typename Index>
  double operator()(Index index) const {
    return height[index];
  }
};

}  // namespace

int main() {
#pragma acc parallel loop
  for (int i = 0; i < 8; i++) {
    key[i] = -i;
    weight[i] = 2 * i;
    height[i] = 3 * i;
  }
  std::vector<Item> items;
  for (int i = 0; i < 8; i++) items.emplace_back(i);
  std::sort(items.begin(), items.end());
  const std::vector<int> probes{1, 4};
  std::vector<double> seen(2);
  std::transform(probes.begin(), probes.end(), seen.begin(), Lookup());
  return items[0].mass == 14 && seen[1] == 12 ? 0 : 1;
}
