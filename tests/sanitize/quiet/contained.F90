! gfortran maps the variables that a contained procedure shares as one struct, which starts with `u`.
! RUN: %{passes acc-fortran} && %{passes omp-fortran}
program contained
  implicit none
  real(8) :: u(100)
  integer :: i, n
  n = 100
  u = 1
  !$acc parallel loop copy(u)
  !$omp target teams distribute parallel do map(tofrom: u)
  do i = 1, n
    u(i) = u(i) + 1
  end do
  call verify
contains
  subroutine verify
    if (sum(u) /= 2 * n) error stop
  end subroutine
end program
