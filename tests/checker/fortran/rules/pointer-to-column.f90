! No section of the pointer covers the whole array, so its clause cannot be widened.
! RUN: %{finds} --implicit-check-not=fix:
real, target :: a(10, 3)
real, pointer :: column(:)
column => a(:, 2)
!$acc enter data copyin(column)
! CHECK: :[[@LINE+1]]:{{.*}} [partially-present]
!$acc kernels copy(a)
a = 2
!$acc end kernels
!$acc exit data delete(column)
end
