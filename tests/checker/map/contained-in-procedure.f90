! A procedure's variables cannot be saved unasked. Its array goes with each kernel.
! RUN: %{maps acc fortran}
! RUN: %{says}
! SAYS: u: copied by each kernel that uses it ({{.*}} a contained procedure uses 'u' too
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: sed 's/real(8) :: u(1000)$/real(8), allocatable :: u(:)/; s/^  u = 1/  allocate (u(1000)); u = 1/' %s > held.f90
! RUN: not ferry map 2>&1 | FileCheck %s
! CHECK: error: a contained procedure uses 'u' too, {{.*}} give it the 'save' attribute
call solve
end

subroutine solve
  implicit none
  real(8) :: u(1000)
  integer :: i, step
  u = 1
  do step = 1, 4
    !$acc parallel loop
    do i = 1, 1000
      u(i) = u(i) + 1
    end do
  end do
  call verify
contains
  subroutine verify
    if (sum(u) /= 5000) error stop
  end subroutine
end subroutine
