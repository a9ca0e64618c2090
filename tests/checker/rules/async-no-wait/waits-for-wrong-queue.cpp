// The wait names another queue.
// RUN: %{finds}
// RUN: %{fixes acc++}
#include <openacc.h>

static void fetch(int *x, int n, int queue) { acc_update_self_async(x, n * sizeof *x, queue); }

int main() {
  int x[16];
#pragma acc data create(x)
  {
#pragma acc parallel loop async(4)
    for (int i = 0; i < 16; i++) x[i] = i;
    fetch(x, 16, 4);
    acc_wait(5);
    // CHECK: :[[@LINE+1]]:{{.*}} [async-no-wait]
    x[0] += x[15];
    acc_wait_all();
  }
  return x[0] != 15;
}
