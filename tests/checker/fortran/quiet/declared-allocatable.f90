! Some compilers need a clause for a declared allocatable, and then that clause copies.
! RUN: ferry check %s
module tables
  real, allocatable :: weights(:)
  !$acc declare create(weights)
end module

use tables
allocate(weights(10), source=2.0)
!$acc enter data copyin(weights)
!$acc parallel loop present(weights)
do i = 1, 10
  weights(i) = weights(i) + 1
end do
!$acc exit data copyout(weights)
if (any(weights /= 3)) error stop
deallocate(weights)
end
