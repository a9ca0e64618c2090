! Two members of a namelist say which steps update, and which print.
! RUN: ferry check %s
! RUN: %{finds WRONG}
program steps
  implicit none
  real :: u(8)
  integer :: checks, dumps, step
  namelist /run/ checks, dumps
  read (*, run)
  u = 0
  !$acc enter data copyin(u)
  do step = 1, 100
    !$acc kernels present(u)
    u = u + 1
    !$acc end kernels
#ifdef WRONG
    if (mod(step, checks) == 0) then
#else
    if (mod(step, checks) == 0 .or. mod(step, dumps) == 0) then
#endif
      !$acc update self(u)
    end if
    ! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
    if (mod(step, dumps) == 0) print *, u(1)
  end do
end program
