// A receive writes only what arrives. The rest of its buffer may be newer on the device.
// RUN: ferry sanitize mpicc -fopenacc %s -o %t && %{mpirun} %t
// RUN: ferry sanitize mpicc -fopenacc %s -o %t -DWRONG
// RUN: not %{mpirun} %t 2>&1 | FileCheck %s %{nothing-else}
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const double edge = 7;
  const int one = 1;
  const int offset = 2;
  double halo[4] = {0};
  double sum = 0;
#pragma acc data create(halo)
  {
#pragma acc parallel loop
    for (int i = 0; i < 4; i++) halo[i] = 1;
    MPI_Recv(halo, 4, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    MPI_Sendrecv(&edge, 1, MPI_DOUBLE, 0, 0, halo, 4, MPI_DOUBLE, 0, 0, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
#pragma acc update device(halo[0 : 1])
    MPI_Gatherv(&edge, 1, MPI_DOUBLE, halo, &one, &offset, MPI_DOUBLE, 0, MPI_COMM_SELF);
#ifndef WRONG
#pragma acc update device(halo[2 : 1])
#endif
#pragma acc serial copy(sum)
    {
      // CHECK: :[[@LINE+1]]:{{.*}} error: the device reads an old value of 'halo[2]' [stale-on-device]
      for (int i = 0; i < 4; i++) sum += halo[i];
    }
  }
  MPI_Finalize();
  return sum == 16 ? 0 : 3;
}
