! An assumed-size array gets the range that the kernel uses, with no caller in sight.
! RUN: %{finds}
! RUN: %{fixes omp}
! RUN: %{reads}
! FIXED: map(to: a(1:size), b(1:size)) map(from: sum(1:size))
subroutine add(a, b, sum, size)
  implicit none
  integer, dimension(*), intent(in) :: a, b
  integer, dimension(*), intent(out) :: sum
  integer, intent(in) :: size
  integer :: i
! CHECK: :[[@LINE+4]]:{{.*}} 'a' is an assumed-size array{{.*}} [missing-range]
! CHECK: note: an assumed-shape dummy
! CHECK: :[[@LINE+2]]:{{.*}} 'b' {{.*}} [missing-range]
! CHECK: :[[@LINE+1]]:{{.*}} 'sum' {{.*}} [missing-range]
  !$omp target map(to: a, b) map(from: sum)
  !$omp parallel do default(none) shared(a, b, sum, size)
  do i = 1, size
    sum(i) = a(i) + b(i)
  end do
  !$omp end parallel do
  !$omp end target
end subroutine

integer :: x(9) = 1, y(9) = 2, z(9)
call add(x, y, z, 9)
if (any(z /= 3)) error stop
end
