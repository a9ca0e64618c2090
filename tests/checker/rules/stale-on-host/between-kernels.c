// The first kernel's result is dropped, and the second is sent the host's old values.
// RUN: %{finds}
// RUN: %{breaks acc}
// RUN: %{fixes acc}
int main(void) {
  int work[8] = {0}, sum = 0;
#pragma acc parallel loop create(work)
  for (int i = 0; i < 8; i++) work[i] = i;
#pragma acc parallel loop copyin(work) reduction(+: sum)
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  for (int i = 0; i < 8; i++) sum += work[i];
  return sum != 28;
}
