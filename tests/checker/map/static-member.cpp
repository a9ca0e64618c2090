// A static member is declared by its full name, and a library's class may hide a pointer.
// RUN: %{maps acc++}
// RUN: %{maps as omp++}
#include <vector>

struct Gas {
  static double capacity;
};
double Gas::capacity = 1;

double energy(double temperature) {
  return Gas::capacity * temperature;
}

int main() {
  double u[100] = {};
  std::vector<bool> solid(100);
  solid[40] = true;
  Gas::capacity = 2;
#pragma acc parallel loop
  for (int i = 0; i < 100; i++) {
    if (!solid[i]) u[i] = energy(i);
  }
  return u[40] != 0 || u[41] != 82;
}
