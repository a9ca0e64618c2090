! OpenMP maps allocatable components with their parent, and programs often name them as well.
! RUN: ferry check %s
type :: series
  integer :: n
  real, allocatable :: y(:)
end type
type(series) :: s, copy
s = series(3, [1.0, 2.0, 3.0])
!$omp target enter data map(to: s)
!$omp target enter data map(to: s%y)
!$omp target teams distribute parallel do
do i = 1, 3
  s%y(i) = s%n
end do
!$omp target exit data map(from: s%y)
copy = s
deallocate(s%y)
!$omp target exit data map(release: s)
if (any(copy%y /= 3)) error stop
end
