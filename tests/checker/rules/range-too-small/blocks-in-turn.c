// Each kernel takes the next block, and the later blocks are not mapped.
// RUN: %{finds}
// RUN: %{breaks omp}
// RUN: %{fixes omp}
int main(void) {
  int x[160] = {0};
  for (int first = 0; first < 160; first += 16) {
// CHECK: :[[@LINE+1]]:{{.*}} [range-too-small]
#pragma omp target map(tofrom: x[0:80])
    for (int i = 0; i < 16; i++) x[first + i] = 1;
  }
  return x[159] != 1;
}
