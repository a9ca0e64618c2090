! An update of all of the array would overwrite the interior, from the second step on.
! RUN: %{finds}
! RUN: %{breaks acc}
! RUN: %{fixes acc}
real :: u(4, 0:5), v(4, 0:5)
u = 0
!$acc data copy(u) create(v)
do istep = 1, 3
  u(:, 0) = 1
  !$acc kernels
! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
  v(:, 1:4) = u(:, 0:3)
! CHECK: unsafe fix: add '!$acc update device(u(1:4, 0:0))'
  u(:, 1:4) = v(:, 1:4)
  !$acc end kernels
end do
!$acc end data
if (any(u(:, 3) /= 1)) error stop
end
