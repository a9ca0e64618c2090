! A section goes one past an array that starts at 0.
! RUN: %{finds}
! RUN: %{fixes omp}
! RUN: %{reads}
! FIXED: map(tofrom: level(0:n - 1))
program tide
  integer, parameter :: n = 30
  real :: level(0:n - 1)
  level = 1
! CHECK: :[[@LINE+1]]:{{.*}} [range-exceeds-allocation]
  !$omp target teams distribute parallel do map(tofrom: level(0:n))
  do i = 0, n - 1
    level(i) = 2
  end do
  if (any(level /= 2)) error stop
end program
