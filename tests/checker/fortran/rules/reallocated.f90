! Assignment of another shape moves an allocatable, and so does move_alloc.
! RUN: %{finds}
subroutine grow()
  integer, allocatable :: list(:), other(:), spare(:)
  list = [1, 2, 3]
  !$acc enter data copyin(list)
  list = [4, 5, 6]
! CHECK: :[[@LINE+1]]:{{.*}}'list' is freed{{.*}} [unbalanced-mapping]
  list = [list, 7]
  allocate(other(5), spare(9))
  !$acc enter data create(other, spare)
! CHECK: :[[@LINE+1]]:{{.*}}'other' is freed{{.*}} [unbalanced-mapping]
  call move_alloc(spare, other)
  !$acc exit data delete(other)
end subroutine
