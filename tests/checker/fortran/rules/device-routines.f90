! A function and a module's variable both have to be declared for the device.
! RUN: %{finds}
! RUN: %{fixes acc}
! RUN: %{reads}
! FIXED: !$acc declare copyin(offset)
! FIXED: !$acc routine seq
module shifts
  integer :: offset = 4
contains
  integer function shifted(k)
    integer, intent(in) :: k
! CHECK: :[[@LINE+1]]:{{.*}}'offset'{{.*}} [missing-device-routine]
    shifted = k + offset
  end function
end module

use shifts
integer :: a(5)
!$acc parallel loop copyout(a)
do i = 1, 5
! CHECK: :[[@LINE+1]]:{{.*}}'shifted'{{.*}} [missing-device-routine]
  a(i) = shifted(i)
end do
if (a(5) /= 9) error stop
end
