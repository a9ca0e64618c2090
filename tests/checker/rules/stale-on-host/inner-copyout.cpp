// The inner clause copies nothing, because an outer region holds the data.
// RUN: %{finds}
// RUN: %{breaks omp++}
// RUN: %{fixes omp++}
#include <array>
#include <numeric>

template <typename T, std::size_t N>
void fill(std::array<T, N> &values) {
  T *v = values.data();
#pragma omp target map(from: v[0:N])
  for (std::size_t i = 0; i < N; i++) v[i] = 2;
}

int main() {
  std::array<int, 10> values{};
  int sum = 0;
#pragma omp target data map(alloc: values)
  {
    fill(values);
    // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
    sum = std::accumulate(values.begin(), values.end(), 0);
  }
  return sum != 20;
}
