// The host points a member at a new block, and the device still has the old address.
// RUN: %{finds}
#include <stdlib.h>

struct state { int *now, *next; };

int main(void) {
  struct state s = {calloc(8, sizeof(int)), calloc(8, sizeof(int))};
#pragma acc data copyin(s) copy(s.now[0:8], s.next[0:8])
  for (int step = 0; step < 10; step++) {
#pragma acc parallel loop present(s)
    // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
    for (int i = 0; i < 8; i++) s.next[i] = 1;
    s.next = calloc(8, sizeof(int));
  }
}
