! A component that is entered before its parent is not attached.
! RUN: %{finds}
! RUN: %{fixes acc}
! RUN: %{reads}
! FIXED: !$acc enter data copyin(o)
! FIXED-NEXT: !$acc enter data copyin(o%x)
type :: owner
  integer :: n
  real, allocatable :: x(:)
end type
type(owner) :: o
allocate(o%x(4), source=1.0)
!$acc enter data copyin(o%x)
!$acc enter data copyin(o)
!$acc parallel loop present(o)
do i = 1, 4
! CHECK: :[[@LINE+1]]:{{.*}}never attached{{.*}} [missing-deep-copy]
  o%x(i) = 2
end do
!$acc exit data copyout(o%x)
!$acc exit data delete(o)
if (any(o%x /= 2)) error stop
end
