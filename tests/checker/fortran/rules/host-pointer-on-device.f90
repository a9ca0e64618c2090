! Nothing can map an assumed-size array implicitly.
! RUN: %{finds}
! RUN: %{fixes acc}
subroutine clear(a, n)
  real :: a(*)
  !$acc parallel loop
  do i = 1, n
! CHECK: :[[@LINE+1]]:{{.*}} [host-pointer-on-device]
    a(i) = 0
  end do
end subroutine

real :: x(7)
x = 1
call clear(x, 7)
if (any(x /= 0)) error stop
end
