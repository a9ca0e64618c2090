! A boundary value that the host sets inside a region is copied over.
! RUN: %{finds}
! RUN: %{breaks acc}
! RUN: %{fixes acc}
program boundary
  real :: u(0:9)
  u = 0
  !$acc data copy(u)
  !$acc kernels
  u(1:8) = 1
  !$acc end kernels
! CHECK: :[[@LINE+1]]:{{.*}} [host-write-lost]
  u(0) = 5
  !$acc end data
  if (u(0) /= 5 .or. u(1) /= 1) error stop
end program
