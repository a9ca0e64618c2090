! The runtime's routines map as directives do.
! RUN: %{finds}
! RUN: %{breaks acc}
! RUN: %{fixes acc}
! RUN: %{reads}
! FIXED: call acc_copyout(a)
program calls
  use openacc
  real :: a(20)
  a = 1
  call acc_copyin(a)
  !$acc kernels present(a)
  a = a + 1
  !$acc end kernels
  call acc_delete(a)
! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  if (any(a /= 2)) error stop
end program
