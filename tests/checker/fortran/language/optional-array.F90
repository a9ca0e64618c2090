! Only some runs allocate an array that nothing maps. That is a mistake if a kernel surely uses it.
! RUN: ferry check %s
! RUN: %{finds WRONG}
program optional_array
  implicit none
  real, allocatable :: forcing(:)
  real :: u(8), strength
  logical :: is_forced
  integer :: i
  read *, strength
  is_forced = strength > 0.5
  if (is_forced) allocate(forcing(8), source=1.)
  u = 0
  !$acc data copy(u)
#ifdef WRONG
  if (strength > 0.7) then
    ! CHECK: :[[@LINE+1]]:{{.*}} 'forcing' {{.*}} [not-present]
    !$acc parallel loop default(present)
    do i = 1, 8
      u(i) = forcing(i)
    end do
  end if
#endif
  if (strength <= 0.5) then
    !$acc parallel loop default(present)
    do i = 1, 8
      if (is_forced) u(i) = forcing(i)
    end do
  end if
  !$acc end data
  print *, u
end program
