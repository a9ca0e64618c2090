! An assignment may keep the array's block, whose new values have to be sent all the same.
! RUN: %{maps acc fortran}
! RUN: %{maps as omp fortran}
module doubling
contains
  function twice(u)
    real(8), intent(in) :: u(:)
    real(8) :: twice(size(u))
    !$acc parallel loop
    do i = 1, size(u)
      twice(i) = 2 * u(i)
    end do
  end function
end module

program reassigned
  use doubling
  real(8), allocatable :: u(:)
  allocate (u(3))
  u = 1
  u = twice(u)
  u = twice(u)
  if (any(u /= 4)) error stop
end program
