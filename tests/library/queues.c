// An update on a queue takes its turn among that queue's kernels, and leaves other queues alone.
// The emulated device puts off a queue's work until it is waited for.
// RUN: gcc %{acc} %s %{checked-libferry} -o %t && ferry run %t
#include "harness.h"

typedef struct {
  double* halo;
  double* inner;
  double* sum;
} Domain;

static void add_halo(Domain* domain, int queue) {
  EXPECT(queue > 0);
#pragma acc serial present(domain[0 : 1]) async(queue)
  *domain->sum = *domain->sum * 10 + *domain->halo;
}

int main(void) {
  Domain* domain = malloc(sizeof *domain);
  *domain = (Domain){filled(4, 1), filled(1 << 20, 0), filled(1, 0)};
  ferry_copyin(domain);

  for (int step = 2; step <= 4; step++) {
    add_halo(domain, 1);
    *domain->halo = step;
    ferry_update_device_async(domain, 1, "halo");
  }
  /* Nothing has run yet: the sends have only been queued. */
  double* sum = domain->sum;
#pragma acc update self(sum[0 : 1])
  EXPECT(*sum == 0);

#pragma acc serial present(domain[0 : 1]) async(2)
  domain->inner[0] = 9;
  add_halo(domain, 1);
  ferry_update_host_async(domain, 1, "sum,inner");
#pragma acc wait(1)
  EXPECT(*domain->sum == 1234 && domain->inner[0] == 0);
#pragma acc wait(2)

  /* A large update, and one that maps a new block, come after the queue's kernels too. */
  add_halo(domain, 3);
  domain->halo = filled(4, 5);
  ferry_update_device_async(domain, 3, "halo,inner");
  add_halo(domain, 3);
  ferry_update_host_async(domain, 3);
#pragma acc wait(3)
  EXPECT(*domain->sum == 123445);
  ferry_delete(domain);
  return 0;
}
