// Kernels are called through a std::function, which holds a lambda or a function.
// RUN: %{passes acc++}
// RUN: %{finds WRONG}
#include <functional>

static void add_one(double *cells) {
#pragma acc parallel loop present(cells[0:8])
  for (int i = 0; i < 8; i++) cells[i] += 1;
}

static void twice(std::function<void(double *)> step, double *cells) { step(cells), step(cells); }

int main() {
  double first[8] = {}, second[8] = {};
  double *other = second;
#pragma acc enter data copyin(first, second)
  twice(add_one, first);
  std::function<void(double *)> step;
  step = [other](double *) {
#pragma acc parallel loop present(other[0:8])
    for (int i = 0; i < 8; i++) other[i] += 1;
  };
  if (step) twice(step, nullptr);
#ifndef WRONG
#pragma acc update self(first, second)
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  if (first[0] != 2) return 1;
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  return second[0] != 2;
}
