! The first rank fetches the result, and a flag that is set the wrong way lets the others print it.
! RUN: ferry check %s
! RUN: %{finds WRONG}
program ranks
  use mpi
  implicit none
  integer :: rank, error, i
  logical :: prints
  real :: u(8)
  call mpi_init(error)
  call mpi_comm_rank(mpi_comm_world, rank, error)
  prints = .true.
#ifdef WRONG
  if (rank == 0) prints = .false.
#else
  if (rank /= 0) prints = .false.
#endif
  !$acc enter data create(u)
  !$acc parallel loop present(u)
  do i = 1, 8
    u(i) = rank
  end do
  if (rank == 0) then
    !$acc update self(u)
  end if
  ! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  if (prints) print *, u
  call mpi_finalize(error)
end program
