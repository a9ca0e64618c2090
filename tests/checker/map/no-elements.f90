! An array may have no elements, as on a rank with no neighbour.
! RUN: %{maps acc fortran} && ./a.out 0 && ./a.out -2
! RUN: %{reads}
module exchange
  implicit none
contains
  subroutine gather(n, u, border, buffer)
    integer :: n, border(n), i
    real(8) :: u(:), buffer(:)
    ! CHECK: parallel loop present(u) no_create({{border, buffer|buffer, border}})
    !$acc parallel loop
    do i = 1, n
      buffer(i) = u(border(i))
    end do
  end subroutine
end module

program run
  use exchange
  implicit none
  real(8), allocatable :: u(:), buffer(:)
  integer, allocatable :: border(:)
  character(8) :: argument = '5'
  integer :: n, i
  if (command_argument_count() > 0) call get_command_argument(1, argument)
  read(argument, *) n
  allocate(u(1000), buffer(n), border(n))
  ! CHECK: enter data create(buffer) if(size(buffer, kind=8) > 0)
  border = [(7 * i, i = 1, n)]
  !$acc parallel loop
  do i = 1, 1000
    u(i) = i
  end do
  call gather(n, u, border, buffer)
  if (any(buffer /= border)) error stop
  deallocate(u, buffer, border)
end program
