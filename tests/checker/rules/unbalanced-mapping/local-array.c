// The next call's array has the same address, and so is not copied.
// RUN: %{finds}
// RUN: %{breaks omp}
// RUN: %{fixes omp}
static int sum_of(int each) {
  int x[16], sum = 0;
  for (int i = 0; i < 16; i++) x[i] = each;
// CHECK: :[[@LINE+1]]:{{.*}} [unbalanced-mapping]
#pragma omp target enter data map(to: x)
#pragma omp target map(tofrom: sum)
  for (int i = 0; i < 16; i++) sum += x[i];
  return sum;
}

int main(void) { return sum_of(1) != 16 || sum_of(2) != 32; }
