! An element stands for the rest of its array, whatever the dummy's rank.
! RUN: %{finds}
! RUN: %{breaks acc}
! RUN: %{fixes acc}
subroutine ones(a, n)
  real :: a(n)
  !$acc kernels present(a)
  a = 1
  !$acc end kernels
end subroutine

real :: m(5, 4)
m = 0
!$acc enter data copyin(m)
call ones(m(1, 3), 10)
!$acc update self(m(:, 3))
if (m(5, 2) /= 0 .or. m(5, 3) /= 1) error stop
! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
if (m(1, 4) /= 1) error stop
end
