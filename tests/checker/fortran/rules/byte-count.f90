! The routines count bytes, and not elements.
! RUN: %{finds}
! RUN: %{breaks acc}
! RUN: %{fixes acc}
use openacc
real(8) :: a(10)
a = 1
call acc_copyin(a, 10)
! CHECK: :[[@LINE+1]]:{{.*}} [partially-present]
!$acc kernels present(a)
a = 2
!$acc end kernels
! CHECK: unsafe fix: acc_copyin(a(1:10)); acc_copyout(a(1:10))
call acc_copyout(a, 10)
if (any(a /= 2)) error stop
end
