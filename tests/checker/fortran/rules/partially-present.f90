! Two windows of one array overlap.
! RUN: %{finds}
! RUN: %{breaks acc}
! RUN: %{fixes acc}
program windows
  real :: a(100)
  a = 1
  !$acc data copy(a(1:60))
! CHECK: :[[@LINE+1]]:{{.*}} [partially-present]
  !$acc parallel loop copy(a(41:100))
  do i = 41, 100
    a(i) = 2
  end do
  !$acc end data
  if (any(a(41:) /= 2)) error stop
end program
