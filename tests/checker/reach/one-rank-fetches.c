// Only the first rank fetches the result, and every rank sends it.
// RUN: ferry check %s
// RUN: %{finds WRONG}
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank;
  double u[8] = {0}, total[8];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma acc enter data copyin(u)
#pragma acc parallel loop present(u)
  for (int i = 0; i < 8; i++) u[i] = rank;
  if (rank == 0) {
#pragma acc update self(u)
  }
  if (rank < 1) printf("%g\n", u[0]);
#ifndef WRONG
#pragma acc update self(u) if (rank > 0)
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  MPI_Allreduce(u, total, 8, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
}
