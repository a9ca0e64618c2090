// OpenACC has no loops over iterators, and OpenMP has.
// RUN: FLAGS="--offload omp"; %{maps omp++}
// RUN: rm -rf %t && mkdir %t && cp %s %t && cd %t && ferry map --offload acc > said
// RUN: %{says}
// SAYS: this stays on the host, since OpenACC needs a loop with a counter
#include <vector>

int main() {
  std::vector<double> speeds(10, 1);
#pragma omp parallel for
  for (double& speed : speeds) speed *= 2;
  return speeds[1] == 2 ? 0 : 1;
}
