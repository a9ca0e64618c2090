! gfortran maps the variables that a contained procedure shares as one struct, which starts with `u`.
! RUN: %{passes acc-fortran} && %{passes omp-fortran}
program contained
  implicit none
  real(8) :: u(100), total
  integer :: i, n
  n = 100
  u = 2
  total = 0
  !$acc parallel loop copyin(u) reduction(+: total)
  !$omp target teams distribute parallel do map(to: u) reduction(+: total)
  do i = 1, n
    total = total + u(i)
  end do
  call verify
contains
  subroutine verify
    if (sum(u) /= total .or. total /= 2 * n) error stop
  end subroutine
end program
