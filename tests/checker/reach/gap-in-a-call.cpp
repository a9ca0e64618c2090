// A gap at a call or a loop names no data: `std::async`, `call` and `for` are none.
// RUN: %{gives up}
// CHECK: not checked: it is not known what this goes on to call, so 1 access was not judged
#include <future>

int main() {
  std::async([] {
    int cells[8];
#pragma acc parallel loop copyout(cells)
    for (int i = 0; i < 8; i++) cells[i] = 1;
  }).wait();
}
