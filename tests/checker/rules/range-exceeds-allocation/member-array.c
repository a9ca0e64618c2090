// A member array ends where the next member begins.
// RUN: %{finds}
struct table { int count[8]; int total; };

int main(void) {
  struct table t = {{0}};
// CHECK: :[[@LINE+1]]:{{.*}} [range-exceeds-allocation]
#pragma omp target map(tofrom: t.count[0:9])
  for (int i = 0; i < 8; i++) t.count[i] = i;
  return t.count[7] != 7;
}
