// Where the subscripts cannot be bounded, the allocation gives the range.
// RUN: %{finds}
// RUN: %{fixes acc++}
#include <vector>

int main() {
  const int buckets = 5, n = 100;
  std::vector<int> keys(n), counts(buckets);
  for (int i = 0; i < n; i++) keys[i] = i % buckets;
  int *key = keys.data(), *count = counts.data();
// CHECK: :[[@LINE+1]]:{{.*}} [missing-range]
#pragma acc parallel loop copyin(key[0:n]) copy(count)
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    count[key[i]]++;
  }
  return counts[4] != 20;
}
