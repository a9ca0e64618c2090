! A scheme that the program refuses at its start is never run.
! RUN: ferry check %s
! RUN: %{finds WRONG}
program schemes
  implicit none
  real :: heat(8)
  integer :: scheme
  read *, scheme
#ifdef WRONG
  if (scheme /= 1 .and. scheme /= 5) stop
#else
  if (scheme /= 0 .and. scheme /= 5) stop
#endif
  !$acc data create(heat)
  !$acc kernels
  heat = 0
  !$acc end kernels
  select case (scheme)
  case (1)
    ! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
    print *, heat
  end select
  !$acc end data
end program
