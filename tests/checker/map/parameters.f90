! gfortran would copy a constant array back into read-only memory.
! RUN: %{maps acc fortran}
! RUN: %{reads}
! RUN: %{maps as omp fortran}
module lattice
  integer, parameter :: shift(3) = [-1, 0, 1]
end module

program parameters
  use lattice, only: offset => shift
  implicit none
  real(8), parameter :: weight(3) = [0.25d0, 0.5d0, 0.25d0], fixed(2) = [1, 2]
  real(8) :: u(100)
  integer :: i, k
  u = 0
  do k = 1, 3
    ! CHECK: call acc_copyin(weight)
    ! CHECK-NEXT: call acc_copyin(offset)
    ! CHECK-NEXT: parallel loop
    !$acc parallel loop
    do i = 1, 100
      u(i) = u(i) + weight(k) * (i + offset(k)) * fixed(2)
    end do
  end do
  if (u(5) /= 10) error stop
end program
