// Mathematics is on the device, and random numbers are not.
// RUN: %{finds}
#include <cmath>
#include <cstdlib>

int main() {
  double x[4];
#pragma acc parallel loop copyout(x)
  // CHECK: :[[@LINE+1]]:{{.*}} [missing-device-routine]
  for (int i = 0; i < 4; i++) x[i] = std::sqrt(i) + std::rand();
  return x[0] < 0;
}
