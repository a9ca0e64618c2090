! A stencil reads one column more than is mapped.
! RUN: %{finds}
! RUN: %{fixes omp}
! RUN: %{reads}
! FIXED: map(to: u(1:size(u, 1), 1:m + 1))
module stencil
contains
  subroutine shift(u, v, m)
    real, intent(in) :: u(:, :)
    real, intent(out) :: v(:, :)
    integer, intent(in) :: m
    integer :: i, j
! CHECK: :[[@LINE+1]]:{{.*}} [range-too-small]
    !$omp target teams distribute parallel do collapse(2) map(to: u(:, 1:m)) map(from: v)
    do j = 1, m
      do i = 1, size(u, 1)
        v(i, j) = u(i, j + 1)
      end do
    end do
  end subroutine
end module

use stencil
real, allocatable :: u(:, :), v(:, :)
integer :: k
character(4) :: text = '8'
read (text, *) k
allocate(u(k, 6), v(k, 5))
u = 3
call shift(u, v, 5)
if (any(v /= 3)) error stop
end
