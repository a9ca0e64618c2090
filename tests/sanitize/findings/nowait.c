// RUN: %{both omp} && %{both clang}
int main(void) {
  int result[8] = {0};
#pragma omp target map(result) nowait depend(out : result)
  for (int i = 0; i < 8; i++) result[i] = i;
#pragma omp target map(result) nowait depend(inout : result)
  for (int i = 0; i < 8; i++) result[i] *= 2;
#ifndef WRONG
#pragma omp taskwait
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} error: the host reads 'result[7]' while a 'nowait' construct may still write it [async-no-wait]
  return result[7] == 14 ? 0 : 3;
}
