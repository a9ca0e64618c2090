! A namelist is read on the host, and an external function has no `routine` directive.
! RUN: %{finds}
real, external :: elsewhere
real :: a(3), gain
namelist /settings/ gain
!$acc data copyin(gain) copyout(a)
read (*, settings)
!$acc parallel loop
do i = 1, 3
! CHECK: :[[@LINE+1]]:{{.*}}'gain'{{.*}} [stale-on-device]
  a(i) = gain
! CHECK: :[[@LINE+1]]:{{.*}}'elsewhere'{{.*}} [missing-device-routine]
  a(i) = elsewhere(i)
end do
!$acc end data
end
