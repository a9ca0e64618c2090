// Where the host's loop has no rounds, its subscript of the table may be anything. The guard is
// taken out again with its line, unless it does more than test.
// RUN: %{maps acc} && ./a.out 0
// RUN: %{reads}
#include <openacc.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  const int count = argc > 1 ? atoi(argv[1]) : 3, owner = count > 0 ? 1 : 1 << 30;
  int calls = 0;
  double** row = malloc(2 * sizeof *row);
  row[0] = calloc(5000, sizeof(double));
  row[1] = calloc(5000, sizeof(double));
  // CHECK: if (++calls > 0) {}
  // CHECK-NOT: acc_update_device
  if (++calls > 0) acc_update_device(row, 16);
  if (count > 0 && calls < 5) acc_update_device(row, 16);
  double total = 0;
  for (int step = 0; step < 3; step++) {
    for (int r = 0; r < 2; r++) {
      double* own = row[r];
#pragma acc parallel loop
      for (int i = 0; i < 5000; i++) own[i] += 1;
    }
    // CHECK: if (count > 0) {
    for (int i = 0; i < count; i++) total += row[owner][i];
  }
  return total != 6 * count || calls != 1;
}
