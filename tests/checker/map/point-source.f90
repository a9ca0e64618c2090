! A part of a column moves alone, and a flag that a kernel sets comes back.
! RUN: %{maps omp fortran}
! RUN: %{reads}
program source
  implicit none
  real(8), allocatable :: u(:, :)
  logical :: is_hot
  integer :: i, step
  allocate(u(800, 8), source=0d0)
  is_hot = .false.
  do step = 1, 4
    ! CHECK: update to(u(4:4, 8))
    u(4, 8) = step
    ! CHECK: map(tofrom: is_hot)
    !$omp target teams distribute parallel do
    do i = 5, 800
      u(i, 8) = u(i, 8) + u(4, 8)
      if (u(i, 8) > 9) is_hot = .true.
    end do
  end do
  if (u(5, 8) /= 10 .or. .not. is_hot) error stop
end program
