! gfortran takes a row of a matrix to run past its end. The inner part of a matrix stays within it.
! RUN: %{refuses}
! CHECK-NOT: 'inner'
! CHECK: 'line' has gaps here
! CHECK-NOT: 'inner'
module sweeps
  implicit none
contains
  subroutine sweep(line)
    real(8) :: line(:)
    integer :: i
    !$acc parallel loop
    do i = 1, size(line)
      line(i) = line(i) + i
    end do
  end subroutine
  subroutine raise(inner)
    real(8) :: inner(:, :)
    integer :: i
    !$acc parallel loop
    do i = 1, size(inner, 1)
      inner(i, 1) = i
    end do
  end subroutine
end module

program run
  use sweeps
  real(8), allocatable :: q(:, :)
  integer :: row
  allocate(q(8, 6), source=1d0)
  call raise(q(2:7, 2:5))
  do row = 1, 8
    call sweep(q(row, :))
  end do
  if (q(8, 6) /= 7) error stop
end program
