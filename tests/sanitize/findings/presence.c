// The program goes on after absent data, and cannot after an overlap.
// RUN: %{both acc}
int main(void) {
  int cells[20] = {0};
  int ghosts[4] = {0};
#ifndef WRONG
#pragma acc enter data copyin(ghosts, cells)
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'ghosts' is not present on the device [not-present]
#pragma acc update device(ghosts)
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'ghosts' is not present on the device [not-present]
#pragma acc serial present(ghosts)
  ghosts[0] = 1;
#pragma acc data copy(cells[0 : 10])
  {
    // CHECK: :[[@LINE+3]]:{{.*}} error: only a part of 'cells[5]' to 'cells[14]' is present, since 'cells[0]' to 'cells[9]' is mapped already [partially-present]
    // CHECK: :[[@LINE-3]]:{{.*}} note: this maps 'cells[0]' to 'cells[9]'
    // CHECK: ferry: 3 findings
#pragma acc serial copy(cells[5 : 10])
    cells[14] = 1;
  }
#pragma acc exit data copyout(ghosts, cells)
  return ghosts[0] + cells[14] == 2 ? 0 : 3;
}
