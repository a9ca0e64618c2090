! gfortran drops these dependences, which must not count against the program.
! RUN: %{both omp-fortran}
program tasks
  implicit none
  integer :: values(8), i
  values = 0
  !$omp target data map(to: values)
  !$omp target teams distribute parallel do depend(out: values) nowait
  do i = 1, 8
    values(i) = i
  end do
  !$omp target update from(values) depend(inout: values) nowait
#ifndef WRONG
  !$omp taskwait
#endif
  ! CHECK: :[[@LINE+1]]:{{.*}} error: the host reads 'values(8)' while a 'nowait' construct may still write it [async-no-wait]
  i = values(8)
  !$omp taskwait
  !$omp end target data
  if (i /= 8) stop 3
end program
