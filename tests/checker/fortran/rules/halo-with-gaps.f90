! No one directive sends a row without the interior that lies between its elements.
! RUN: %{finds} --implicit-check-not=fix:
real :: u(0:5, 4), v(0:5, 4)
u = 0
!$acc data copy(u) create(v)
do istep = 1, 3
  u(0, :) = 1
  !$acc kernels
! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
  v(1:4, :) = u(0:3, :)
  u(1:4, :) = v(1:4, :)
  !$acc end kernels
end do
!$acc end data
print *, u
end
