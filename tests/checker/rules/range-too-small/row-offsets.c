// A table of offsets has one entry more than there are rows.
// RUN: %{finds}
// RUN: %{fixes acc}
int main(void) {
  int rows = 3, start[4] = {0, 2, 3, 6}, value[6] = {1, 1, 1, 1, 1, 1}, y[3];
// CHECK: :[[@LINE+1]]:{{.*}} [range-too-small]
#pragma acc parallel loop copyin(start[0:rows], value) copyout(y)
  for (int r = 0; r < rows; r++) {
    int sum = 0;
    for (int k = start[r]; k < start[r + 1]; k++) sum += value[k];
    y[r] = sum;
  }
  return y[2] != 3;
}
