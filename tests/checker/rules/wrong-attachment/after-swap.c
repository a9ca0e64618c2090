// The host swaps two members and sends the struct, but the device's pointers stay attached.
// RUN: %{finds}
// RUN: %{breaks omp}
#include <stdlib.h>

struct field { double *now, *next; };

int main(void) {
  struct field f = {calloc(4, sizeof(double)), calloc(4, sizeof(double))};
  double first = 0;
  f.next[0] = 1;
#pragma omp target enter data map(to: f, f.now[0:4], f.next[0:4])
  double *old = f.now;
  f.now = f.next;
  f.next = old;
#pragma omp target update to(f)
#pragma omp target map(from: first)
  // CHECK: :[[@LINE+1]]:{{.*}} leads to another array {{.*}} [wrong-attachment]
  first = f.now[0];
  return first != 1;
}
