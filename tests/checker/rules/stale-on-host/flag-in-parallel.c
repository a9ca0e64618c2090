// A scalar is firstprivate in an OpenACC parallel construct.
// RUN: %{finds}
// RUN: %{breaks acc}
// RUN: %{fixes acc}
int main(void) {
  int x[10] = {[7] = -1}, found = 0;
#pragma acc parallel loop copyin(x)
  for (int i = 0; i < 10; i++)
    if (x[i] < 0) found = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  return !found;
}
