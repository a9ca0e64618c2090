// The host picks one of two solvers, and each has a kernel.
// RUN: %{passes acc++}
// RUN: %{finds WRONG}
#include <memory>
#include <vector>

struct Solver {
  virtual ~Solver() = default;
  virtual void step(double *u, int n) const = 0;
};

struct Forward : Solver {
  void step(double *u, int n) const override {
#pragma acc parallel loop present(u[0:n])
    for (int i = 0; i < n; i++) u[i] += 1;
  }
};

struct Backward : Solver {
  void step(double *u, int n) const override {
#pragma acc parallel loop present(u[0:n])
    for (int i = 0; i < n; i++) u[i] -= 1;
  }
};

int main(int argc, char **) {
  std::unique_ptr<Solver> solver;
  if (argc > 1) {
    solver = std::make_unique<Backward>();
  } else {
    solver = std::make_unique<Forward>();
  }
  std::vector<double> values(8);
  double *u = values.data();
#pragma acc enter data copyin(u[0:8])
  solver->step(u, 8);
#ifndef WRONG
#pragma acc update self(u[0:8])
#endif
#pragma acc exit data delete(u[0:8])
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  return values[0] != 1;
}
