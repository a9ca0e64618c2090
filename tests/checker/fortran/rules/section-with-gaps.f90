! Mapping the compiler's copy would hide the error, and lose the result.
! RUN: %{finds} --implicit-check-not=fix:
subroutine fill(x, n)
  real :: x(n)
! CHECK: :[[@LINE+1]]:{{.*}} [not-present]
  !$acc kernels present(x)
  x = 2
  !$acc end kernels
end

real :: a(4, 4)
a = 1
!$acc data copy(a)
! CHECK: :[[@LINE+1]]:11: note: 'a(2, :)' has gaps, so the call passes a copy of it
call fill(a(2, :), 4)
!$acc end data
end
