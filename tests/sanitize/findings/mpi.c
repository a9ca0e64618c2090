// MPI's buffers, on the host and under host_data. The wrapper is the compiler.
// RUN: ferry sanitize mpicc -fopenacc %s -o %t && %{mpirun} %t
// RUN: ferry sanitize mpicc -fopenacc %s -o %t -DWRONG
// RUN: not %{mpirun} %t 2>&1 | FileCheck %s %{nothing-else}
#include <mpi.h>

static void exchange(double* sent, double* received) {
  // CHECK: :[[@LINE+2]]:{{.*}} error: {{.*}} while the default queue may still write it [async-no-wait]
  // CHECK: :[[@LINE+1]]:{{.*}} error: the host reads an old value of 'sent[0]' [stale-on-host]
  MPI_Sendrecv(sent, 4, MPI_DOUBLE, 0, 0, received, 4, MPI_DOUBLE, 0, 0, MPI_COMM_SELF,
               MPI_STATUS_IGNORE);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  double edge[4] = {0};
  double halo[4] = {5, 5, 5, 5};
  double direct[4];
  double sum = 0;
#pragma acc data copyin(edge, halo) create(direct)
  {
#pragma acc parallel loop async
    for (int i = 0; i < 4; i++) edge[i] = 1;
#ifndef WRONG
#pragma acc wait
#endif
#pragma acc host_data use_device(edge, direct)
    exchange(edge, direct);
#pragma acc wait
#ifndef WRONG
#pragma acc update self(edge)
#endif
    exchange(edge, halo);
#ifndef WRONG
#pragma acc update device(halo)
#endif
#pragma acc serial copy(sum)
    {
      // CHECK: :[[@LINE+1]]:{{.*}} error: the device reads an old value of 'halo[3]' [stale-on-device]
      sum = direct[3] + halo[3];
    }
  }
  MPI_Finalize();
  return sum == 2 ? 0 : 3;
}
