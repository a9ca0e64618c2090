! gfortran hands an OpenMP kernel the host's address of a polymorphic object.
! RUN: %{refuses}
! CHECK: gfortran cannot give an OpenMP kernel the polymorphic 'self'
module fields
  implicit none
  type field
    real(8), allocatable :: u(:)
  end type
contains
  subroutine advance(self)
    class(field) :: self
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, 10
      self%u(i) = i
    end do
  end subroutine
end module

program run
  use fields
  type(field) :: f
  allocate(f%u(10))
  call advance(f)
  print *, f%u(2)
end program
