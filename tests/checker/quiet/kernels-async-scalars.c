// A scalar that asynchronous `kernels` only read goes by value, so nothing is left to wait for.
// RUN: ferry check %s
// RUN: not ferry check %s -- -DWRITES | grep -F '[async-no-wait]'
static void fill(double* a, int first) {
  double value = 2;
#pragma acc kernels present(a[0:64]) async(1)
  for (int i = first; i < 32; i++) a[i] = value;
#pragma acc kernels present(a[0:64]) async(2)
  {
    for (int i = 32; i < 64; i++) a[i] = value;
#ifdef WRITES
    value = 0;
#endif
  }
}

int main(void) {
  double a[64];
#pragma acc data copyout(a)
  {
    fill(a, 0);
#pragma acc wait
  }
  return a[63] != 2;
}
