! An exit that comes after `deallocate` is moved before it.
! RUN: %{finds}
! RUN: %{fixes acc}
type :: recipe
  integer, allocatable :: grams(:)
end type
type(recipe) :: r
allocate(r%grams(3), source=1)
!$acc enter data copyin(r)
!$acc enter data copyin(r%grams)
! CHECK: :[[@LINE+1]]:{{.*}} [unbalanced-mapping]
deallocate(r%grams)
!$acc exit data delete(r%grams)
!$acc exit data delete(r)
end
