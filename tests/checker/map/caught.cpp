// An exception would pass over the update after the loop.
// RUN: %{refuses}
#include <vector>

int main(int argc, char**) {
  std::vector<double> values(8);
  double* u = values.data();
  try {
    for (int i = 0; i < 8; i++) {
      // CHECK: :[[@LINE+1]]:{{.*}} the program catches this exception and goes on
      if (i == argc) throw i;
      u[i] = 1;
    }
  } catch (int) {
  }
#pragma acc parallel loop
  for (int i = 0; i < 8; i++) u[i] += 1;
  return u[0] != 2;
}
