! Work that only some paths queue needs a wait too.
! RUN: %{finds WRONG}
! RUN: ferry check %s
program walls
  implicit none
  real :: u(8), gap
  logical :: has_wall
  read *, gap
  has_wall = gap < 0.5
  u = 1
  !$acc enter data copyin(u)
  if (has_wall) then
    !$acc kernels present(u) async(1)
    u(1) = 0
    !$acc end kernels
  end if
#ifndef WRONG
  if (.not. has_wall) then
    !$acc update self(u)
  end if
  if (has_wall) then
    !$acc wait(1)
  end if
#endif
  ! CHECK: :[[@LINE+2]]:{{.*}} [async-no-wait]
  ! CHECK: nothing has waited for it
  !$acc update self(u)
  print *, u
  !$acc exit data delete(u)
end program
