! An automatic array is still mapped when its procedure ends.
! RUN: %{finds}
! RUN: %{fixes omp}
subroutine clear(n)
  real :: work(n)
! CHECK: :[[@LINE+1]]:{{.*}} [unbalanced-mapping]
  !$omp target enter data map(alloc: work)
  !$omp target
  work = 0
  !$omp end target
end subroutine

call clear(4)
end
