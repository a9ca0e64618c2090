// Which rank a buffer is used on, and which wait ends its use.
// RUN: ferry check %s
// RUN: %{finds WRONG}
#include <mpi.h>

double u[8], total[8], edge[8];

// The first rank has no neighbour, so it neither sends nor receives.
static void exchange(int rank) {
  const int left = rank == 0 ? MPI_PROC_NULL : rank - 1;
#pragma acc parallel loop present(u)
  for (int i = 0; i < 8; i++) u[i] = rank;
#pragma acc update self(u[1:1]) if (rank > 0)
  MPI_Sendrecv(&u[1], 1, MPI_DOUBLE, left, 0, &u[0], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
#pragma acc update device(u[0:1]) if (rank > 0)
#pragma acc parallel loop present(u)
  for (int i = 1; i < 8; i++) u[i] = u[0];
#pragma acc update self(u)
}

static void add_up(int rank) {
  MPI_Reduce(u, total, 8, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank != 0) return;
#ifndef WRONG
#pragma acc update device(total)
#endif
#pragma acc parallel loop present(u, total)
  // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
  for (int i = 0; i < 8; i++) u[i] = total[i];
}

int main(int argc, char **argv) {
  int rank;
  MPI_Request sending, receiving;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma acc enter data copyin(u, total)
  exchange(rank);
  add_up(rank);
  MPI_Irecv(edge, 8, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &receiving);
#pragma acc host_data use_device(u)
  MPI_Isend(u, 8, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &sending);
  MPI_Wait(&receiving, MPI_STATUS_IGNORE);
#ifndef WRONG
  MPI_Wait(&sending, MPI_STATUS_IGNORE);
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} [async-no-wait]
#pragma acc exit data delete(u)
  MPI_Finalize();
}
