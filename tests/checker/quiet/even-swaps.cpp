// After an even number of swaps the result is back where it started.
// RUN: %{passes omp++}
#include <utility>
#include <vector>

int main() {
  std::vector<int> first(10), second(10);
  int *now = first.data(), *next = second.data();
#pragma omp target data map(tofrom: now[0:10]) map(alloc: next[0:10])
  for (int step = 0; step < 24; step++) {
#pragma omp target
    for (int i = 0; i < 10; i++) next[i] = now[i] + 1;
    std::swap(now, next);
  }
  return now[9] != 24;
}
