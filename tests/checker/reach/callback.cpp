// A library that is given code with a kernel may run it at any time.
// RUN: %{gives up}
#include <future>

static double cells[8];

int main() {
#pragma acc enter data copyin(cells)
  // CHECK: :[[@LINE+1]]:{{.*}} not checked: it is not known what this goes on to call
  std::async([] {
#pragma acc parallel loop present(cells)
    for (int i = 0; i < 8; i++) cells[i] = 1;
  }).wait();
  return cells[0] != 1;
}
