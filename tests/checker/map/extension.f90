! To free a polymorphic object runs the final procedure of its own type.
! RUN: %{maps acc fortran}
module models
  implicit none
  real(8) :: last = 0
  type model
    real(8), allocatable :: u(:)
  end type
  type, extends(model) :: heat
  contains
    final :: finish
  end type
contains
  subroutine advance(u)
    real(8) :: u(:)
    integer :: i
    !$acc parallel loop
    do i = 1, size(u)
      u(i) = u(i) + i
    end do
  end subroutine
  subroutine finish(self)
    type(heat) :: self
    last = self%u(2)
  end subroutine
end module

program run
  use models
  implicit none
  class(model), allocatable :: solver
  allocate(heat :: solver)
  allocate(solver%u(10), source=1d0)
  call advance(solver%u)
  deallocate(solver)
  if (last /= 3) error stop
end program
