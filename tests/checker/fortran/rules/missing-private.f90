! Iterations share an automatic scratch array.
! RUN: %{finds}
! RUN: %{fixes acc}
subroutine smooth(a, n, m)
  real :: a(n), work(m)
  !$acc parallel loop gang copy(a)
  do i = 1, n
! CHECK: :[[@LINE+1]]:{{.*}} [missing-private]
    work(:) = a(i)
    a(i) = sum(work)
  end do
end subroutine

real :: x(6) = 1
call smooth(x, 6, 3)
if (any(x /= 3)) error stop
end
