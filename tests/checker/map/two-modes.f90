! One routine serves an array that directives map and one that libferry does.
! RUN: %{maps as omp fortran}
module routines
  implicit none
  type grid_type
    integer, allocatable :: u(:), v(:)
  end type
contains
  integer function peek(x)
    integer, intent(in) :: x(:)
    peek = sum(x)
  end function

  subroutine add(n, x, y, on_device)
    integer :: n, x(n), y(n), i
    logical :: on_device
    !$acc parallel loop if(on_device)
    do i = 1, n
      x(i) = x(i) + y(i)
    end do
  end subroutine
end module

program two_modes
  use routines
  implicit none
  type(grid_type) :: grid
  integer, allocatable :: b(:), c(:), old(:)
  integer :: n, step, i
  n = 64 - command_argument_count()
  allocate (b(n), c(n), grid%u(n), grid%v(n))
  b = 0
  c = 1
  grid%u = 1
  grid%v = 2
  do step = 1, 6
    !$acc parallel loop
    do i = 1, n
      grid%u(i) = step
      b(i) = b(i) + 1
    end do
    call move_alloc(grid%u, old)
    call move_alloc(grid%v, grid%u)
    call move_alloc(old, grid%v)
    call add(n, c, grid%u, .false.)
    call add(n, grid%u, c, step < 3)
  end do
  if (peek(b) /= 6 * n) error stop 1
  if (peek(grid%v) /= 6 * n) error stop 2
  if (any(c /= 18)) error stop 3
  deallocate (b)
end program
