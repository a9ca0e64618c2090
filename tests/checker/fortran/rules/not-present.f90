! `default(present)` covers a module's array that was never entered.
! RUN: %{finds}
! RUN: %{breaks acc}
! RUN: %{fixes acc}
module state
  real, allocatable :: a(:), b(:)
end module

subroutine step()
  use state, only: source => a, b
! CHECK: :[[@LINE+1]]:{{.*}}'b'{{.*}} [not-present]
  !$acc kernels default(present)
  b(:) = source(:) + 1
  !$acc end kernels
end subroutine

use state
allocate(a(10), b(10))
a = 1
!$acc enter data copyin(a)
call step()
if (any(b /= 2)) error stop
end
