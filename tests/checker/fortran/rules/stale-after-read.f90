! Input writes the host's copy, and output reads it.
! RUN: %{finds}
! RUN: %{breaks omp}
! RUN: %{fixes omp}
program echo
  integer :: a(3)
  character(20) :: line = '4 5 6'
  a = 0
  !$omp target data map(to: a)
  read (line, *) (a(i), i = 1, 3)
  !$omp target
! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
  a(1) = a(2) + a(3)
  !$omp end target
! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  write (line, '(i0)') a(1)
  !$omp end target data
  if (line /= '11') error stop
end program
