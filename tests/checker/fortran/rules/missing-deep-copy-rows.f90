! The components of an array's elements are too many to name, so libferry takes over.
! RUN: %{finds}
! RUN: %{fixes acc}
! RUN: %{reads}
! FIXED: use ferry
! FIXED: call ferry_copyin(rows)
program jagged
  implicit none
  type :: row
    real, allocatable :: cells(:)
  end type
  type(row), allocatable :: rows(:)
  integer :: i
  allocate(rows(8))
  do i = 1, 8
    allocate(rows(i)%cells(4), source=1.0)
  end do
  !$acc parallel loop copy(rows)
  do i = 1, 8
! CHECK: :[[@LINE+1]]:{{.*}}'rows(i)%cells'{{.*}} [missing-deep-copy]
    rows(i)%cells(2) = 7
  end do
  if (rows(8)%cells(2) /= 7) error stop
end program
