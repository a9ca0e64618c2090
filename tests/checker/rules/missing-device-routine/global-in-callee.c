// Mapping a global does not give it to the functions that a kernel calls.
// RUN: %{finds}
// RUN: %{fixes omp}
double gravity;

// CHECK: :[[@LINE+1]]:{{.*}} [missing-device-routine]
static double weight(double mass) { return mass * gravity; }

int main(void) {
  double w[4];
  gravity = 10;
#pragma omp target map(to: gravity) map(from: w)
  for (int i = 0; i < 4; i++) w[i] = weight(i);
  return w[3] != 30;
}
