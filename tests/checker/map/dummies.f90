! An optional argument that is left out, and an array of assumed size.
! RUN: %{maps acc fortran}
! RUN: %{maps as omp fortran}
module steps
  implicit none
contains
  subroutine fill(n, u)
    integer :: n, i
    real, optional :: u(:)
    !$acc parallel loop
    do i = 1, n
      u(i) = i
    end do
  end subroutine

  subroutine twice(n, u)
    integer :: n, i
    real :: u(*)
    !$acc parallel loop
    do i = 1, n
      u(i) = 2 * u(i)
    end do
  end subroutine
end module

program dummies
  use steps
  implicit none
  real, allocatable :: a(:)
  allocate(a(command_argument_count() + 4))
  call fill(size(a), a)
  call fill(0)
  call twice(size(a), a)
  if (sum(a) /= 20) error stop
end program
