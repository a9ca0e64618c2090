! A kernel may use optional arguments that some calls leave out.
! RUN: %{maps acc fortran}
! RUN: %{maps as omp fortran}
module steps
contains
  subroutine advance(u, factor, source)
    real(8) :: u(4)
    real(8), optional, intent(in) :: factor, source(:)
    !$acc parallel loop
    do i = 1, 4
      if (present(factor)) u(i) = u(i) * factor
      if (present(source)) u(i) = u(i) + source(i)
    end do
  end subroutine
end module

program optionals
  use steps
  real(8) :: u(4), source(4)
  u = 1
  source = 2
  call advance(u)
  call advance(u, 3d0)
  call advance(u, source=source)
  if (any(u /= 5)) error stop
end program
