// The cycle goes through two functions, and is reported once.
// RUN: %{finds}
static bool is_odd(int n);
static bool is_even(int n) { return n == 0 || is_odd(n - 1); }
// CHECK: :[[@LINE+1]]:{{.*}} [device-recursion]
static bool is_odd(int n) { return n != 0 && is_even(n - 1); }

int main() {
  bool even[100];
#pragma omp target map(from: even)
  for (int i = 0; i < 100; i++) even[i] = is_even(i);
  return even[99];
}
