! Some intrinsics exist only on the host, and a device has little stack.
! RUN: %{finds}
module search
contains
  recursive integer function depth(k) result(d)
    !$omp declare target
    integer, intent(in) :: k
    d = 0
! CHECK: :[[@LINE+1]]:{{.*}} [device-recursion]
    if (k > 1) d = 1 + depth(k / 2)
  end function
end module

use search
real :: a(9)
!$omp target teams distribute parallel do map(from: a)
do i = 1, 9
! CHECK: :[[@LINE+1]]:{{.*}}'random_number'{{.*}} [missing-device-routine]
  call random_number(a(i))
  a(i) = a(i) + depth(i)
end do
end
