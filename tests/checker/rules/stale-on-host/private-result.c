// The kernel sets its own copy of a variable that the host then reads.
// RUN: %{finds}
// RUN: %{breaks acc}
int main(void) {
  int x[8] = {0, 0, 7}, found = 0;
#pragma acc parallel loop copyin(x) firstprivate(found)
  for (int i = 0; i < 8; i++)
    if (x[i] == 7) found = 1;
  // CHECK: :[[@LINE+2]]:{{.*}} [stale-on-host]
  // CHECK: note: 'found' is private
  return !found;
}
