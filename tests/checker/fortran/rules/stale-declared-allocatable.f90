! Allocating a declared array makes room on the device, and sends nothing.
! RUN: %{finds}
module tables
  real, allocatable :: weights(:)
  !$acc declare create(weights)
end module

use tables
allocate(weights(10))
weights = 2
!$acc parallel loop reduction(+:total)
do i = 1, 10
! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
  total = total + weights(i)
end do
end
