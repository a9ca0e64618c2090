! A fix gives every dimension, from the declared lower bounds.
! RUN: %{finds}
! RUN: %{fixes acc}
! RUN: %{reads}
! FIXED: copy(grid(0:nx + 1, -1:ny))
subroutine bump(grid, nx, ny)
  integer :: nx, ny, i, j
  real :: grid(0:nx + 1, -1:*)
! CHECK: :[[@LINE+1]]:{{.*}} [missing-range]
  !$acc parallel loop collapse(2) copy(grid)
  do j = -1, ny
    do i = 0, nx + 1
      grid(i, j) = grid(i, j) + 1
    end do
  end do
end subroutine

real :: field(6, 7)
field = 1
call bump(field, 4, 5)
if (any(field /= 2)) error stop
end
