// The exit does not depend on the kernel.
// RUN: %{finds}
// RUN: %{fixes omp}
int main(void) {
  int x[16];
#pragma omp target enter data map(alloc: x)
#pragma omp target nowait depend(out: x)
  for (int i = 0; i < 16; i++) x[i] = i;
// CHECK: :[[@LINE+1]]:{{.*}} [async-no-wait]
#pragma omp target exit data map(from: x)
#pragma omp taskwait
  return x[15] != 15;
}
