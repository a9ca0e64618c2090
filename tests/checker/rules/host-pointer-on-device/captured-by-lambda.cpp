// The pointer reaches the kernel inside a closure.
// RUN: %{finds}
// RUN: %{fixes omp++}
template <typename Body>
void for_all(int n, Body body) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) body(i);
}

int main() {
  int *x = new int[9]();
  // CHECK: :[[@LINE+1]]:{{.*}} [host-pointer-on-device]
  for_all(9, [=](int i) { x[i] = i; });
  return x[8] != 8;
}
