! A one-line `if` becomes a construct, to make room for the exit.
! RUN: %{finds}
! RUN: %{fixes acc}
! RUN: %{reads}
! FIXED: if (skip) then
! FIXED-NEXT: !$acc exit data delete(a)
! FIXED-NEXT: return
! FIXED-NEXT: end if
subroutine scale(a, n, skip)
  real :: a(n)
  logical :: skip
  !$acc enter data copyin(a)
! CHECK: :[[@LINE+1]]:{{.*}}this return{{.*}} [unbalanced-mapping]
  if (skip) return
  !$acc kernels present(a)
  a = 2 * a
  !$acc end kernels
  !$acc exit data copyout(a)
end subroutine

real :: x(5) = 1
call scale(x, 5, command_argument_count() > 0)
if (any(x /= 2)) error stop
end
