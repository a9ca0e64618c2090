! What a nonblocking receive brings is sent only after the wait, whichever array the pointer leads to.
! RUN: rm -rf %t && mkdir %t && cp %s %t && cd %t && ferry map
! RUN: %{reads}
program halos
  use mpi
  implicit none
  integer, parameter :: n = 8
  real(8), allocatable, target :: a(:, :), b(:, :)
  real(8), pointer :: u(:, :), v(:, :), old(:, :)
  integer :: ierror, step, i, requests(2)
  call mpi_init(ierror)
  allocate (a(n, 0:n), b(n, 0:n))
  a = 1
  b = 1
  u => a
  v => b
  do step = 1, 3
    ! CHECK: call mpi_irecv
    ! CHECK-NOT: update device
    ! CHECK: call mpi_waitall
    ! CHECK-NEXT: update device
    call mpi_irecv(u(1, 0), n, mpi_real8, 0, 0, mpi_comm_self, requests(1), ierror)
    call mpi_isend(u(1, n), n, mpi_real8, 0, 0, mpi_comm_self, requests(2), ierror)
    call mpi_waitall(2, requests, mpi_statuses_ignore, ierror)
    !$acc parallel loop
    do i = 1, n
      v(i, n) = u(i, 0) + 1
    end do
    old => u
    u => v
    v => old
  end do
  print *, u(n, n)
  call mpi_finalize(ierror)
end program
