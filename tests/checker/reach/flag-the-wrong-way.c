// A flag carries an option to the update, and is set the wrong way round.
// RUN: %{passes acc}
// RUN: %{finds WRONG}
#include <stdio.h>
#include <stdlib.h>

#ifdef WRONG
enum { kFetches = 0 };
#else
enum { kFetches = 1 };
#endif

int main(int argc, char **argv) {
  const int dumps = argc > 1 ? atoi(argv[1]) : 1;
  double u[8] = {0}, v[8] = {0};
  int fetches_u = !kFetches;
  if (dumps > 0) fetches_u = kFetches;
#pragma acc enter data copyin(u, v)
  for (int step = 0; step < 20; step++) {
    const int fetches_v = step % 5 == 4 ? kFetches : !kFetches;
#pragma acc parallel loop present(u, v)
    for (int i = 0; i < 8; i++) u[i] = v[i] = step;
    if (fetches_u) {
#pragma acc update self(u)
    }
    if (fetches_v) {
#pragma acc update self(v)
    }
    // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
    if (dumps > 0) printf("%g\n", u[0]);
    // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
    if (step % 5 == 4) printf("%g\n", v[0]);
  }
}
