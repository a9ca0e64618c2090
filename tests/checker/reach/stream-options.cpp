// Options that C++ reads can be set at will, as those from `atoi` can.
// RUN: ferry check %s
// RUN: %{finds WRONG}
#include <iostream>
#include <string>

int main(int, char **argv) {
  int relaxes = std::stoi(argv[1]), dumps = 0;
  std::cin >> dumps;
  double u[8] = {};
#pragma acc enter data copyin(u)
  if (relaxes) {
#pragma acc parallel loop present(u)
    for (int i = 0; i < 8; i++) u[i] = 1;
  }
  if (!dumps) return 0;
#ifndef WRONG
#pragma acc update self(u)
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  std::cout << u[0];
}
