// The kernels write what they read, but no earlier pass can have served the first read.
// RUN: %{finds}
// RUN: %{breaks acc}
int main(int argc, char** argv) {
  int halves[8] = {0}, cells[8] = {0};
#pragma acc data copy(halves, cells)
  {
    for (int i = 0; i < 16; i++)
      if (i % 2 == 0) halves[i / 2] = 1;
#pragma acc serial
    for (int i = 0; i < 8; i++) {
      // CHECK: :[[@LINE+1]]:{{.*}} old value of 'halves[i]'{{.*}} [stale-on-device]
      int old = halves[i];
      halves[7 - i] = old;
    }
    for (int i = 0; i < 4; i++) cells[(i * i + argc) & 3] = 1;
#pragma acc parallel loop
    // CHECK: :[[@LINE+1]]:{{.*}} old value of 'cells[i]'{{.*}} [stale-on-device]
    for (int i = 0; i < 4; i++) cells[i + 4] = cells[i], cells[i ^ 0] += 1;
  }
  return halves[7] != 1 || cells[5] != 1;
}
