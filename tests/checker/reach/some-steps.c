// Only some steps update, and only some wait. That is right if each step that reads is among them.
// RUN: %{passes acc}
// RUN: %{finds WRONG}
#include <stdlib.h>

#ifdef WRONG
#define SYNC_EVERY checks
#else
#define SYNC_EVERY dumps
#endif

int main(int argc, char **argv) {
  const int checks = argc > 1 ? atoi(argv[1]) : 4;
  const int dumps = argc > 2 ? atoi(argv[2]) : 2;
  double u[8] = {0}, v[8] = {0}, total = 0;
#pragma acc enter data copyin(u, v)
  for (int step = 1; step <= 40; step++) {
#pragma acc parallel loop present(u)
    for (int i = 0; i < 8; i++) u[i] += 1;
#pragma acc parallel loop present(v) async(1)
    for (int i = 0; i < 8; i++) v[i] += 1;
    if (step % SYNC_EVERY == 0) {
#pragma acc update self(u)
#pragma acc wait(1)
    }
    if (step % dumps == 0) {
      // CHECK: :[[@LINE+1]]:{{.*}} [async-no-wait]
#pragma acc update self(v)
      // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
      total += u[0] - v[0];
    }
  }
#pragma acc wait
  return total != 0;
}
