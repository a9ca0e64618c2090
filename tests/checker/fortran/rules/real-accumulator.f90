! NVIDIA's compilers make a reduction of it, and others a private copy.
! RUN: %{finds}
! RUN: ferry check --compiler nvhpc %s | FileCheck %s --check-prefix=NVIDIA
! NVIDIA: took NVIDIA's compiler to work out
program accumulates
  implicit none
  real :: total, x(8)
  integer :: i
  x = 1
  total = 0
  !$acc parallel loop copyin(x)
  do i = 1, 8
    total = total + x(i)
  end do
  ! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  print *, total
end program
