// Work on a string or a map leaves alone the struct that holds it.
// RUN: %{passes omp++}
// RUN: %{finds WRONG}
#include <map>
#include <string>

struct Run {
  int size = 8;
  double *cells = new double[8]();
  std::string name;
  std::map<std::string, int> counts;
};

int main() {
  Run run;
  double *cells = run.cells;
#pragma omp target enter data map(to: cells[0:run.size])
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 8; i++) cells[i] = 1;
  run.name = "relax";
  run.counts[run.name]++;
#ifndef WRONG
#pragma omp target update from(cells[0:run.size])
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  return run.cells[0] != 1;
}
