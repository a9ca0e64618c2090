// RUN: %{both acc} && %{both omp} && %{both clang}
int main(void) {
  double sums[8] = {0};
  double edges[8] = {0};
#ifdef WRONG
#pragma acc serial copyout(sums, edges)
#pragma omp target map(from : sums, edges)
#else
#pragma acc serial copy(sums, edges)
#pragma omp target map(sums, edges)
#endif
  for (int i = 1; i < 8; i++) {
    // CHECK: :[[@LINE+1]]:{{.*}} error: the device reads 'sums[1]', which has no value there [uninitialized-on-device]
    sums[i] += i;
    edges[i] = i;
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: the host reads 'edges[0]', which came back from the device unwritten [uninitialized-on-device]
  return edges[0] == 0 ? 0 : 3;
}
