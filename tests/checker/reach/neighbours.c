// An update for a message is not needed where the grid has no neighbour.
// RUN: ferry check %s
// RUN: %{finds WRONG}
#include <mpi.h>

double u[10];

int main(int argc, char **argv) {
  int ranks, periodic = 0, left, right;
  MPI_Comm grid;
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, &periodic, 0, &grid);
  MPI_Cart_shift(grid, 0, 1, &left, &right);
#pragma acc data copy(u)
  {
#pragma acc parallel loop
    for (int i = 1; i < 9; i++) u[i] = i;
    if (right != MPI_PROC_NULL) {
#pragma acc update self(u[8:1])
    }
    MPI_Sendrecv(&u[8], 1, MPI_DOUBLE, right, 0, &u[0], 1, MPI_DOUBLE, left, 0, grid,
                 MPI_STATUS_IGNORE);
#ifndef WRONG
#pragma acc update device(u[0:1]) if (left != MPI_PROC_NULL)
#endif
#pragma acc parallel loop
    // CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
    for (int i = 1; i < 9; i++) u[i] += u[0];
  }
  MPI_Finalize();
}
