// Complex numbers, a valarray, and a vector with the program's own allocator.
// RUN: %{passes omp++}
// RUN: %{finds WRONG}
#include <complex>
#include <cstdlib>
#include <valarray>
#include <vector>

template <typename T>
struct Aligned {
  using value_type = T;
  int owner = 0;
  T *allocate(std::size_t n) { return static_cast<T *>(std::aligned_alloc(64, n * sizeof(T))); }
  void deallocate(T *block, std::size_t) { std::free(block); }
  bool operator==(const Aligned &) const = default;
};

int main() {
  std::vector<std::complex<double>> waves(16);
  std::valarray<double> weights(0.0, 16);
  std::vector<double, Aligned<double>> lanes(16);
  std::complex<double> *wave = waves.data();
  double *weight = &weights[0], *lane = lanes.data();
#pragma omp target enter data map(to: wave[0:16], weight[0:16], lane[0:16])
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 16; i++) {
    wave[i] += std::complex<double>(3, 4);
    weight[i] = lane[i] = 1;
  }
#ifndef WRONG
#pragma omp target update from(wave[0:16], weight[0:16], lane[0:16])
#endif
#pragma omp target exit data map(delete: wave[0:16], weight[0:16], lane[0:16])
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  double total = std::abs(waves[2]);
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  total += (weights * 1.0).sum();
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  total += lanes[2];
  return total != 22;
}
