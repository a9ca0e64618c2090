! Options have defaults, and are read if there is a file. One test joins two of them.
! RUN: %{passes acc}
! RUN: %{finds WRONG}
program options
  implicit none
  integer :: scheme = 1, dumps = 2, steps = 5, status, step, i
  real :: u(8) = 0, v(8) = 0
  namelist /run/ scheme, dumps, steps
  open(10, file='input.nml', status='old', iostat=status)
  if (status == 0) read(10, nml=run)
  !$acc data copyin(u, v)
  if (scheme == 1) then
    !$acc parallel loop present(u)
    do i = 1, 8
      u(i) = 1
    end do
  else
    u = 1
  end if
#ifndef WRONG
  !$acc update self(u) if(scheme == 1)
#endif
  ! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  if (u(1) /= 1) error stop
  do step = 1, steps
    !$acc parallel loop present(v)
    do i = 1, 8
      v(i) = step
    end do
#ifdef WRONG
    if (mod(step, dumps) == 0) then
#else
    if (mod(step, dumps) == 0 .or. step == steps) then
#endif
      !$acc update self(v)
    end if
    if (step == steps .or. mod(step, dumps) == 0) then
      ! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
      if (v(1) /= step) error stop
    end if
  end do
  !$acc end data
end program
