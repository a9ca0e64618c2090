! An initial value saves the variable, and no clause on the loop can make it private.
! RUN: %{finds} --implicit-check-not=fix:
module steps
contains
  subroutine double(x)
    !$acc routine seq
    real :: twice = 0
! CHECK: :[[@LINE+1]]:{{.*}} [missing-private]
    twice = 2 * x
    x = twice
  end subroutine
end module

use steps
real :: a(5)
a = 1
!$acc parallel loop copy(a)
do i = 1, 5
  call double(a(i))
end do
end
