// The dimensions are the wrong way round.
// RUN: %{finds}
// RUN: %{fixes omp}
int main(void) {
  enum { kRows = 3, kColumns = 7 };
  int a[kRows][kColumns];
// CHECK: :[[@LINE+1]]:{{.*}} [range-exceeds-allocation]
#pragma omp target map(from: a[0:kColumns][0:kColumns])
  for (int r = 0; r < kRows; r++)
    for (int c = 0; c < kColumns; c++) a[r][c] = r + c;
  return a[2][6] != 8;
}
