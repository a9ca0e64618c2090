// Only the byte that was left out of the update is stale, and a line is reported once.
// RUN: %{both acc} && %{both omp} && %{both clang}
#ifdef WRONG
#define SENT 12
#else
#define SENT 13
#endif

int main(void) {
  char flags[64] = {0};
  int set = 0;
#pragma acc data copyin(flags)
#pragma omp target data map(to : flags)
  for (int step = 1; step <= 3; step++) {
    for (int i = 0; i < 13; i++) flags[i] = (char)step;
#pragma acc update device(flags[0 : SENT])
#pragma omp target update to(flags[0 : SENT])
    set = 0;
#pragma acc serial copy(set)
#pragma omp target map(set)
    for (int i = 0; i < 64; i++) {
      // CHECK: :[[@LINE+1]]:{{.*}} error: the device reads an old value of 'flags[12]' [stale-on-device]
      set += flags[i] == step;
    }
  }
  // CHECK: note: the host last wrote it here
  // CHECK: note: the last copy to the device is here
  return set == 13 ? 0 : 3;
}
