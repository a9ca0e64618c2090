// A kernel points the device's table at the device's rows. The host's table is as it should be.
// RUN: %{passes acc}
int main(void) {
  double cells[12] = {0}, *flat = cells;
  double *table[3] = {cells, cells + 4, cells + 8}, **row = table;
#pragma acc data copy(flat[0:12]) copyin(row[0:3])
  {
#pragma acc parallel loop
    for (int r = 0; r < 3; r++) row[r] = flat + 4 * r;
#pragma acc parallel loop
    for (int r = 0; r < 3; r++) row[r][1] = r;
  }
  return row[2][1] != 2;
}
