// Only some runs fetch the data, and only a late step of another loop reads it.
// RUN: %{passes acc}
// RUN: %{finds WRONG}
#include <stdlib.h>

int main(int argc, char **argv) {
  const int fetches = argc > 1 ? atoi(argv[1]) : 1, dumps = argc > 2 ? atoi(argv[2]) : 1;
  double u[8] = {0}, v[8] = {0}, total = 0;
#pragma acc enter data copyin(u, v)
#pragma acc parallel loop present(u)
  for (int i = 0; i < 8; i++) u[i] = 1;
#ifdef WRONG
  if (fetches > 0 || dumps > 5) {
#else
  if (fetches > 0 || dumps > 0) {
#endif
#pragma acc update self(u)
  }
  for (int step = 0; step < 12; step++) {
#pragma acc parallel loop present(u, v)
    for (int i = 0; i < 8; i++) v[i] += u[i];
    // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
    if (dumps > 0 && step % 5 == 4) total += u[0];
  }
  return total != 2;
}
