! An update that only some steps make cannot bring the result back, however wide it is.
! RUN: %{finds}
! RUN: %{breaks acc}
! RUN: %{fixes acc}
real :: u(8)
u = 0
!$acc data copyin(u)
do istep = 1, 5
  !$acc kernels
  u = u + 1
  !$acc end kernels
  if (mod(istep, 2) == 0) then
    !$acc update self(u(1:1))
    print *, u(1)
  end if
end do
!$acc end data
! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
if (any(u /= 5)) error stop
! CHECK: unsafe fix: copy(u)
end
