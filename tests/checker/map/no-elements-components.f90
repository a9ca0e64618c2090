! Empty components, sections and arrays of cells, in a program with a variable that is called `size`.
! RUN: %{maps acc fortran} && ./a.out 0
program run
  implicit none
  type field_type
    real(8), allocatable :: u(:)
  end type
  type(field_type) :: field
  type(field_type), allocatable :: cell(:)
  real(8), allocatable :: w(:)
  real(8) :: line(4000), total
  character(8) :: argument = '2000'
  integer :: size, i, step
  if (command_argument_count() > 0) call get_command_argument(1, argument)
  read(argument, *) size
  allocate(field%u(size), w(size), cell(size))
  field%u = 0
  w = 0
  line = 0
  do i = 1, size
    cell(i)%u = [0d0]
  end do
  total = 0
  do step = 1, 3
    !$acc parallel loop
    do i = 1, size
      field%u(i) = field%u(i) + 1
      w(i) = w(i) + 1
    end do
    !$acc parallel loop
    do i = 1, size
      cell(i)%u(1) = cell(i)%u(1) + 1
    end do
    !$acc parallel loop
    do i = 1, 4000
      line(i) = line(i) + 1
    end do
    total = total + sum(field%u) + sum(w) + sum(line(3:size))
  end do
  do i = 1, size
    total = total + cell(i)%u(1)
  end do
  if (total /= 15 * size + 6 * max(size - 2, 0)) error stop
end program
