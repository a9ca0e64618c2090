! RUN: ferry sanitize mpif90 -fopenacc %s -o %t && %{mpirun} %t
! RUN: ferry sanitize mpif90 -fopenacc %s -o %t -DWRONG
! RUN: not %{mpirun} %t 2>&1 | FileCheck %s %{nothing-else}
program totals
  use mpi
  implicit none
  real(8) :: mass(2), total(2)
  integer :: error
  call mpi_init(error)
  mass = 0
  !$acc data copyin(mass)
  !$acc serial
  mass(2) = 4
  !$acc end serial
#ifndef WRONG
  !$acc update self(mass)
#endif
  ! CHECK: :[[@LINE+1]]:{{.*}} error: the host reads an old value of 'mass(2)' [stale-on-host]
  call mpi_allreduce(mass, total, 2, mpi_real8, mpi_sum, mpi_comm_world, error)
  !$acc end data
  call mpi_finalize(error)
  if (total(2) /= 4) stop 3
end program
