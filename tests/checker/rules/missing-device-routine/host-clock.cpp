// No device has the host's clocks.
// RUN: %{finds}
#include <chrono>

int main() {
#pragma omp target
  // CHECK: :[[@LINE+1]]:{{.*}} [missing-device-routine]
  std::chrono::steady_clock::now();
}
