! gfortran cannot start a kernel that has two empty arrays. One that then has nothing to do stays on
! the host, but not one that has other work.
! RUN: %{maps as omp fortran} && ./a.out 0 && ./a.out -2
! RUN: %{maps acc fortran} && ./a.out 0
! RUN: %{reads}
program run
  implicit none
  real(8), allocatable :: u(:, :), next(:, :), extra(:)
  real(8) :: line(3000), total
  character(8) :: argument = '60'
  integer :: n, i, j, step
  if (command_argument_count() > 0) call get_command_argument(1, argument)
  read(argument, *) n
  allocate(u(n, 50), next(n + 1, 50), extra(max(n, 0)))
  u = 1
  extra = 1
  line = 0
  total = 0
  do step = 1, 3
    ! CHECK: parallel loop present(next, u) if(all(shape(next) > 0) .and. all(shape(u) > 0))
    !$acc parallel loop
    do j = 1, 50
      do i = 1, n
        next(i, j) = u(i, j) + 1
        u(i, j) = next(i, j)
      end do
    end do
    ! CHECK: parallel loop present(line){{$}}
    !$acc parallel loop
    do j = 1, 3000
      line(j) = line(j) + 1
      do i = 1, n
        line(j) = line(j) + extra(i)
      end do
    end do
  end do
  if (any(u /= 4) .or. any(line /= 3 + 3 * max(n, 0))) error stop
  deallocate(u, next, extra)
end program
