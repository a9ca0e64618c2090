// A test of a real number may keep a read from coming before the data is set. It cannot if both arms read.
// RUN: %{passes acc} && ferry check %s 2>&1 | FileCheck %s --check-prefix=RIGHT
// RUN: %{finds WRONG}
// RIGHT: note: it is not known whether a condition lets this read come before the data is set
static void scale_and_add(double factor, double *y) {
  if (factor == 0.0) {
#pragma acc parallel loop present(y[0:32])
    for (int i = 0; i < 32; i++) {
#ifdef WRONG
      y[i] += 1;
#else
      y[i] = 1;
#endif
    }
  } else {
#pragma acc parallel loop present(y[0:32])
    for (int i = 0; i < 32; i++) y[i] = 1 + factor * y[i];
  }
}

int main(void) {
  double y[32];
  // CHECK: :[[@LINE+1]]:{{.*}} [uninitialized-on-device]
#pragma acc data copyout(y)
  scale_and_add(0.0, y);
  return y[0] != 1;
}
