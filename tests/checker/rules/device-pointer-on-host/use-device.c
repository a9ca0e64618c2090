// A host function is given the device's address.
// RUN: %{finds}
// CHECK: :[[@LINE+1]]:{{.*}} [device-pointer-on-host]
static int first(const int *x) { return x[0]; }

int main(void) {
  int x[4] = {0}, *p = x, result;
#pragma acc data copyin(p[0:4])
#pragma acc host_data use_device(p)
  result = first(p);
  return result;
}
