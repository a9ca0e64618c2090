// Under `use_device` of a member, MPI receives into the device's copy.
// RUN: ferry check %s
// RUN: %{finds WRONG}
#include <mpi.h>
#include <stdlib.h>

struct halo { double *in; };

int main(void) {
  struct halo h = {calloc(8, sizeof(double))};
#pragma acc enter data copyin(h, h.in[0:8])
#pragma acc host_data use_device(h.in)
  MPI_Recv(h.in, 8, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma acc parallel loop present(h)
  for (int i = 0; i < 4; i++) h.in[i] += h.in[i + 4];
#ifndef WRONG
#pragma acc update self(h.in[0:8])
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  return h.in[7] > 0;
}
