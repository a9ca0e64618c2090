! The host reads what a queue is still bringing back.
! RUN: %{finds}
! RUN: %{fixes acc}
! RUN: %{reads}
! FIXED: !$acc wait(2)
program queued
  real :: a(50)
  !$acc enter data create(a)
  !$acc kernels async(2)
  a = 4
  !$acc end kernels
  !$acc update self(a) async(2)
! CHECK: :[[@LINE+1]]:{{.*}} [async-no-wait]
  if (sum(a) /= 200) error stop
  !$acc exit data delete(a)
end program
