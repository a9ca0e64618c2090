// A receive may be posted while a queue still has the buffer. It writes by the time of its wait.
// RUN: ferry sanitize mpicc -fopenacc %s -o %t && %{mpirun} %t
// RUN: ferry sanitize mpicc -fopenacc %s -o %t -DWRONG
// RUN: not %{mpirun} %t 2>&1 | FileCheck %s %{nothing-else}
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const double edge[4] = {1, 2, 3, 4};
  static double halo[4];
  MPI_Request request;
#pragma acc enter data copyin(halo) async
  // CHECK: :[[@LINE+1]]:{{.*}} error: the host writes {{.*}} [async-no-wait]
  MPI_Irecv(halo, 4, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &request);
#ifndef WRONG
#pragma acc wait
#endif
  MPI_Send(edge, 4, MPI_DOUBLE, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
#pragma acc exit data delete(halo) wait
  MPI_Finalize();
  return halo[3] == 4 ? 0 : 3;
}
