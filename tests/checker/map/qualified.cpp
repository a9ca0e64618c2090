// Globals get their full names, a constant is only copied in, and a `static` one can be updated.
// RUN: %{maps acc++}
// RUN: %{maps as omp++}
#include <complex>

namespace physics {
double weights[3] = {1, 2, 3};
}

struct Lattice {
  static constexpr double speeds[2] = {1, 2};
};

const std::complex<double> kUnit(0, 1);
static double gravity = 1;

static double force(int i) {
  return gravity * i;
}

int main() {
  std::complex<double> u[3];
  for (int step = 0; step < 2; step++) {
#pragma acc parallel loop
    for (int i = 0; i < 3; i++)
      u[i] += kUnit * (physics::weights[i] + Lattice::speeds[i % 2] + force(i));
    gravity *= 2;
  }
  return u[1].imag() != 11;
}
