! gfortran would hand a runtime routine a copy of a pointer component's data.
! RUN: %{maps acc fortran}
program run
  implicit none
  type field
    real(8), pointer :: u(:)
  end type
  type(field) :: a
  integer :: i, step
  allocate(a%u(10))
  a%u = 0
  do step = 1, 3
    !$acc parallel loop
    do i = 2, 10
      a%u(i) = a%u(i) + a%u(1) + 1
    end do
    a%u(1) = a%u(5)
  end do
  if (a%u(1) /= 7) error stop
end program
