! A kernel that is kept gets its guard, and the same one from a second run.
! RUN: %{maps as omp fortran} && ./a.out 0
! RUN: %{maps acc fortran} && ./a.out 0
program run
  implicit none
  real(8), allocatable :: u(:), next(:)
  character(8) :: argument = '3000'
  integer :: n, i, step
  if (command_argument_count() > 0) call get_command_argument(1, argument)
  read(argument, *) n
  allocate(u(n), next(n))
  u = 1
  do step = 1, 3
    ! ferry: keep
    !$acc parallel loop
    do i = 1, n
      next(i) = u(i) + 1
      u(i) = next(i)
    end do
  end do
  if (any(u /= 4)) error stop
  deallocate(u, next)
end program
