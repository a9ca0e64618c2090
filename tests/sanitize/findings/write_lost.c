// RUN: %{both acc} && %{both omp} && %{both clang}
int main(void) {
  int depth[16] = {0};
#pragma acc enter data copyin(depth)
#pragma omp target enter data map(to : depth)
#pragma acc serial present(depth)
#pragma omp target
  depth[1] = 1;
  depth[9] = 9;
#ifndef WRONG
#pragma acc update device(depth[9 : 1])
#pragma omp target update to(depth[9 : 1])
#endif
  // CHECK: error: the copy back overwrites 'depth[9]', which the host has written [host-write-lost]
  // CHECK: write_lost.c:9:{{.*}} note: the host last wrote it here
#pragma acc exit data copyout(depth)
#pragma omp target exit data map(from : depth)
  return depth[1] + depth[9] == 10 ? 0 : 3;
}
