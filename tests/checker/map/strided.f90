! gfortran takes a row of a matrix to run past its end, so the kernel finds it by its first element.
! The inner part of a matrix stays within it.
! RUN: %{maps acc fortran}
! RUN: %{reads}
! RUN: %{maps as omp fortran}
module sweeps
  implicit none
contains
  subroutine sweep(line)
    real(8) :: line(:)
    integer :: i
    ! CHECK: parallel loop no_create(line(lbound(line, 1)))
    !$acc parallel loop
    do i = 1, size(line)
      line(i) = line(i) + i
    end do
  end subroutine
  subroutine raise(inner)
    real(8) :: inner(:, :)
    integer :: i
    ! CHECK: parallel loop present(inner)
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
  if (q(8, 6) /= 7 .or. q(3, 2) /= 4) error stop
end program
