! gfortran maps the variables that contained procedures share as one struct, unless they are saved.
! RUN: %{maps acc fortran}
! RUN: %{reads}
! RUN: %{maps as omp fortran}
program contained
  implicit none
  real(8) :: u(100), rate
  real(8), allocatable :: v(:)
  ! CHECK: integer :: i, step
  ! CHECK-NEXT: save :: {{.*}}v
  integer :: i, step
  allocate (v(100))
  u = 1
  v = 2
  rate = 3
  do step = 1, 4
    !$acc parallel loop
    do i = 1, 100
      u(i) = u(i) + rate * v(i)
      v(i) = 1
    end do
  end do
  call verify
contains
  subroutine verify
    if (sum(u) /= 100 * (1 + 5 * rate) .or. sum(v) /= 100) error stop
  end subroutine
end program
