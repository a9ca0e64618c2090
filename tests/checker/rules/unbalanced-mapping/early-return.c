// One way out of the function skips the exit.
// RUN: %{finds}
// RUN: %{fixes acc}
static int largest(int *x, int n) {
  int top = 0;
#pragma acc enter data copyin(x[0:n])
#pragma acc parallel loop reduction(max: top)
  for (int i = 0; i < n; i++) top = x[i] > top ? x[i] : top;
  if (top == 0)
    // CHECK: :[[@LINE+1]]:{{.*}} [unbalanced-mapping]
    return -1;
#pragma acc exit data delete(x[0:n])
  return top;
}

int main(void) {
  int x[4] = {0};
  if (largest(x, 4) != -1) return 1;
  x[2] = 5;
  return largest(x, 4) != 5;
}
