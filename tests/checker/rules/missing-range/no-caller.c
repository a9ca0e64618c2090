// A function with no caller is wrong whatever its caller does.
// RUN: ferry check --diff %s > %t.diff || FileCheck %s --check-prefix=FIXED < %t.diff
// FIXED: {{^}}+#pragma acc data copyin(x[0:n + 1])
// RUN: %{finds}
double total(const double x[], int n) {
  double sum = 0;
// CHECK: :[[@LINE+1]]:{{.*}} [missing-range]
#pragma acc data copyin(x)
#pragma acc parallel loop reduction(+: sum)
  for (int i = 0; i <= n; i++) sum += x[i];
  return sum;
}
