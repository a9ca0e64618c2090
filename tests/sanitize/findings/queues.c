// The host, and another queue, use a result before the wait.
// RUN: %{both acc}
int main(void) {
  int first[8] = {0};
  int second[8] = {0};
#pragma acc enter data copyin(first, second)
#pragma acc parallel loop present(first) async(1)
  for (int i = 0; i < 8; i++) first[i] = i;
#ifndef WRONG
#pragma acc wait(1) async(2)
#endif
#pragma acc parallel loop present(first, second) async(2)
  for (int i = 0; i < 8; i++) {
    // CHECK: :[[@LINE+2]]:{{.*}} error: the device reads 'first[0]' while queue 1 may still write it [async-no-wait]
    // CHECK: queues.c:7:{{.*}} note: that work starts here
    second[i] = first[i];
  }
#pragma acc update self(second) async(2)
#ifndef WRONG
#pragma acc wait(2)
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} error: the host reads 'second[7]' while queue 2 may still write it [async-no-wait]
  return second[7] == 7 ? 0 : 3;
}
