! After `a = b` either may seem to hold the other's arrays, and yet each needs its own updates.
! RUN: %{maps acc fortran}
program assigned
  implicit none
  type state
    real(8), allocatable :: h(:)
  end type
  type(state) :: a, b
  integer :: step, i
  allocate (a%h(500))
  a%h = 1
  b = a
  do step = 1, 4
    !$acc parallel loop
    do i = 1, 500
      b%h(i) = 2 * a%h(i)
    end do
    a = b
  end do
  if (a%h(9) /= 16) error stop
end program
