! OpenMP maps a derived type implicitly, and not what its pointers lead to.
! RUN: %{finds}
! RUN: %{fixes omp}
program ledger
  type :: account
    integer, pointer :: entries(:)
  end type
  type(account) :: book
  allocate(book%entries(20))
  book%entries = 1
  !$omp target teams distribute parallel do
  do i = 1, 20
! CHECK: :[[@LINE+1]]:{{.*}} [missing-deep-copy]
    book%entries(i) = book%entries(i) * 5
  end do
  if (any(book%entries /= 5)) error stop
end program
