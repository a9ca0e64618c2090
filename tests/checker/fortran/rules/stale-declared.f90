! A module's variable has a device copy of its own, which a routine reads.
! RUN: %{finds}
! RUN: %{breaks acc}
! RUN: %{fixes acc}
module settings
  real :: factor = 1
  !$acc declare copyin(factor)
contains
  real function scaled(x)
    !$acc routine seq
    real, value :: x
! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
    scaled = factor * x
  end function
end module

use settings
real :: a(10)
factor = 3
!$acc parallel loop copyout(a)
do i = 1, 10
  a(i) = scaled(1.0)
end do
if (any(a /= 3)) error stop
end
