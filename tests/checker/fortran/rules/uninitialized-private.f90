! A routine reads a private table that nothing has filled.
! RUN: %{finds}
! RUN: %{fixes acc}
module lookup
contains
  subroutine pick(table, k, found)
    !$acc routine seq
    integer, intent(in) :: table(4), k
    integer, intent(out) :: found
    found = table(k)
  end subroutine
end module

use lookup
integer :: table(4), picked(4)
table = [2, 4, 6, 8]
! CHECK: :[[@LINE+1]]:{{.*}} [uninitialized-private]
!$acc parallel loop private(table) copyout(picked)
do i = 1, 4
  call pick(table, i, picked(i))
end do
if (any(picked /= table)) error stop
end
