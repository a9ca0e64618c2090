// Each pass fetches what the one before has made, so only the last row needs a fetch of its own.
// RUN: %{passes acc}
// RUN: %{finds WRONG}
int main(void) {
  double rows[20][8] = {{0}}, total = 0;
#pragma acc data copyin(rows)
  {
    for (int k = 1; k < 20; k++) {
#pragma acc update self(rows[k - 1:1])
#pragma acc parallel loop
      for (int i = 0; i < 8; i++) rows[k][i] = k;
    }
#ifndef WRONG
#pragma acc update self(rows[19:1])
#endif
  }
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  for (int k = 0; k < 20; k++) total += rows[k][0];
  return total != 190;
}
