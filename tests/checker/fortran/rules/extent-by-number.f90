! `size` is followed where a variable says which dimension is meant.
! RUN: %{finds}
program extents
  implicit none
  real :: a(4, 6)
  integer :: j, columns
  a = 0
  columns = extent(2)
  ! CHECK: :[[@LINE+1]]:{{.*}} [range-too-small]
  !$acc parallel loop copy(a(:, 1:4))
  do j = 1, columns
    a(1, j) = j
  end do
contains
  integer function extent(dimension)
    integer, intent(in) :: dimension
    extent = size(a, dimension)
  end function
end program
