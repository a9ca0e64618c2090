! A fix does not take a constant for a bound because the two happen to be equal.
! RUN: %{fixes acc}
! RUN: %{reads}
! FIXED: copy(grid(1:12, 1:columns))
program bounds
  implicit none
  integer, parameter :: months = 12, columns = 6
  real :: grid(12, columns)
  integer :: i, j
  grid = months
  !$acc parallel loop copy(grid(:, 1:3))
  do j = 1, columns
    do i = 1, 12
      grid(i, j) = grid(i, j) + 1
    end do
  end do
  if (any(grid /= 13)) error stop 1
end program
