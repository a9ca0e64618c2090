// Each element has the host's table of virtual functions, unless a kernel has constructed it.
// RUN: ferry check %s
// RUN: %{finds WRONG}
#include <new>
#include <vector>

struct Particle {
  virtual double charge() const { return 0; }
};
struct Proton : Particle {
  double charge() const override { return 1; }
};

int main() {
  std::vector<Proton> beam(8);
  Proton *p = beam.data();
  double total = 0;
#pragma omp target data map(to: p[0:8])
  {
#ifndef WRONG
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 8; i++) new (p + i) Proton;
#endif
#pragma omp target teams distribute parallel for reduction(+ : total)
    // CHECK: :[[@LINE+1]]:{{.*}} virtual function {{.*}} [missing-device-routine]
    for (int i = 0; i < 8; i++) total += p[i].charge();
  }
  return total != 8;
}
