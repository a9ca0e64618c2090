// Each device has its own reference count, so entering once for each is balanced.
// RUN: %{gives up}
// CHECK: not checked: the program uses more than one device
#include <omp.h>

int main(void) {
  int x[4] = {0}, sum = 0, devices = omp_get_num_devices();
  for (int d = 0; d < devices; d++) {
#pragma omp target enter data map(to: x) device(d)
  }
  for (int d = 0; d < devices; d++) {
#pragma omp target device(d)
    x[0] = d + 5;
#pragma omp target exit data map(from: x) device(d)
    sum += x[0];
  }
  return sum < 0;
}
