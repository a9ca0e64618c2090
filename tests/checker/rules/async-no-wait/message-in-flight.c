// A nonblocking send has the device's address until it is waited for.
// RUN: ferry check %s
// RUN: %{finds WRONG}
#include <mpi.h>

int main(void) {
  double halo[8] = {0};
  MPI_Request request;
#pragma acc enter data copyin(halo)
#pragma acc host_data use_device(halo)
  MPI_Isend(halo, 8, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &request);
#ifndef WRONG
  MPI_Wait(&request, MPI_STATUS_IGNORE);
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} nonblocking MPI call {{.*}} [async-no-wait]
#pragma acc exit data delete(halo)
}
