// Nothing waits for the target task.
// RUN: %{finds}
// RUN: %{fixes omp}
int main(void) {
  int x[32];
#pragma omp target map(from: x) nowait
  for (int i = 0; i < 32; i++) x[i] = i;
  // CHECK: :[[@LINE+1]]:{{.*}} [async-no-wait]
  return x[31] != 31;
}
