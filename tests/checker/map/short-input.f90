! Input may end early, or name only some elements, and the others keep what a kernel gave them.
! RUN: %{maps acc fortran}
! RUN: %{maps as omp fortran}
program short_input
  implicit none
  real :: listed(4), named(4)
  integer :: counts(4), i, status
  character(40) :: line
  namelist /changes/ named
  !$acc parallel loop
  do i = 1, 4
    listed(i) = i
    named(i) = i
    counts(i) = i
  end do
  line = '7 /'
  read(line, *) listed
  read(line, *, iostat=status) (counts(i), i = 1, 4)
  line = '&changes named(1) = 7 /'
  read(line, nml=changes)
  !$acc parallel loop
  do i = 1, 4
    listed(i) = listed(i) + named(i) + counts(i)
  end do
  if (listed(1) /= 21 .or. listed(4) /= 12) error stop
end program
