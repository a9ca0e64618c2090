// The loop runs downwards, and below the section's start.
// RUN: %{finds}
// RUN: %{breaks omp}
// RUN: %{fixes omp}
int main(void) {
  int x[40], y[40];
  for (int i = 0; i < 40; i++) x[i] = i + 1;
// CHECK: :[[@LINE+1]]:{{.*}} [range-too-small]
#pragma omp target map(to: x[1:39]) map(from: y[1:39])
  for (int i = 39; i >= 1; i--) y[i] = x[i - 1];
  return y[1] != 1;
}
