// Each gang fills and sums the same array, with vector loops of its own.
// RUN: %{finds}
// RUN: %{fixes acc}
int main(void) {
  double scratch[16], total[8];
#pragma acc parallel loop gang copyout(total)
  for (int block = 0; block < 8; block++) {
#pragma acc loop vector
    // CHECK: :[[@LINE+1]]:{{.*}} [missing-private]
    for (int k = 0; k < 16; k++) scratch[k] = block + k;
    double sum = 0;
#pragma acc loop vector reduction(+: sum)
    for (int k = 0; k < 16; k++) sum += scratch[k];
    total[block] = sum;
  }
  return total[1] != 136;
}
