// Calls are followed through a base class.
// RUN: %{finds}
// RUN: %{breaks omp++}
// RUN: %{fixes omp++}
#include <memory>

struct Step {
  virtual ~Step() = default;
  virtual void apply(int *x, int n) const = 0;
};

struct Increment : Step {
  void apply(int *x, int n) const override {
#pragma omp target map(to: x[0:n])
    for (int i = 0; i < n; i++) x[i]++;
  }
};

int main() {
  std::unique_ptr<Step> step = std::make_unique<Increment>();
  int x[4] = {};
  step->apply(x, 4);
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  return x[3] != 1;
}
