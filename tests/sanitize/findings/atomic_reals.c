// RUN: %{both acc} && %{both omp}
int main(void) {
  double charge[2] = {0};
  int status = 0;
#pragma acc data copyin(charge)
#pragma omp target data map(to : charge)
  {
#pragma acc parallel loop
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 8; i++) {
#pragma acc atomic
#pragma omp atomic
      charge[i % 2] += 1;
    }
#ifndef WRONG
#pragma acc update self(charge)
#pragma omp target update from(charge)
#endif
    // CHECK: :[[@LINE+1]]:{{.*}} error: the host reads an old value of 'charge[1]' [stale-on-host]
    status = charge[1] == 4 ? 0 : 3;
  }
  return status;
}
