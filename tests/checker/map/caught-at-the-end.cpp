// A handler after which the program only ends is no obstacle.
// RUN: %{maps acc++}
#include <cstdio>
#include <vector>

int main(int argc, char**) {
  try {
    std::vector<double> values(8);
    double* u = values.data();
    if (argc > 1) throw argc;
#pragma acc parallel loop
    for (int i = 0; i < 8; i++) u[i] += 1;
    if (u[0] != 1) return 1;
  } catch (int) {
    std::puts("too many arguments");
  }
  return 0;
}
