! The section leaves out the array's element 0.
! RUN: %{finds}
! RUN: %{breaks acc}
! RUN: %{fixes acc}
! RUN: %{reads}
! FIXED: copy(counts(0:n))
program histogram
  implicit none
  integer, allocatable :: counts(:)
  integer :: n, i
  n = 40 + command_argument_count()
  allocate(counts(0:n), source=0)
! CHECK: :[[@LINE+1]]:{{.*}}counts(0) to counts(n){{.*}} [range-too-small]
  !$acc parallel loop copy(counts(1:n))
  do i = 0, n
    counts(i) = counts(i) + 1
  end do
  if (any(counts /= 1)) error stop
end program
