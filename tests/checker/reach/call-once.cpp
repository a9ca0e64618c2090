// What a library's callback may have mapped is not taken to be absent.
// RUN: %{gives up}
// CHECK-NOT: error
// CHECK: not checked
#include <mutex>

static double table[64];
static std::once_flag flag;

int main() {
  std::call_once(flag, [] {
#pragma acc enter data copyin(table)
  });
#pragma acc parallel loop present(table)
  for (int i = 0; i < 64; i++) table[i] = i;
}
