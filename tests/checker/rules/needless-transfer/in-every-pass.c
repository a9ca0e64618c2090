// Data goes back and forth in a loop that the host has no part in.
// RUN: ferry check %s
// RUN: not ferry check --enable needless-transfer %s | FileCheck %s --implicit-check-not=warning:
// RUN: cp %s %t.c && ferry check --enable needless-transfer --unsafe-fixes %t.c
// RUN: gcc %{acc} %t.c -o %t && ferry run %t
int main(void) {
  int x[8] = {0}, wide[100] = {[3] = 1}, unused[4] = {0};
  for (int step = 0; step < 50; step++) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'x' is copied in every pass of a loop
#pragma acc parallel loop copy(x)
    for (int i = 0; i < 8; i++) x[i]++;
  }
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'wide[0:100]' is copied, but the device uses only wide[0] to wide[7]
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'unused' is copied to the device, which does not read
#pragma acc parallel loop copy(x) copyin(wide[0:100], unused)
  for (int i = 0; i < 8; i++) x[i] += wide[i];
  return x[3] != 51;
}
