! Updating a parent sends the host's descriptors along with the number that changed.
! RUN: %{finds}
! RUN: %{breaks acc}
! RUN: %{fixes acc}
! RUN: %{reads}
! FIXED: update device(s%gain)
program amplifier
  type :: signal
    integer :: gain
    integer, allocatable :: samples(:)
  end type
  type(signal) :: s
  s%samples = [(1, i = 1, 30)]
  !$acc enter data copyin(s)
  !$acc enter data copyin(s%samples)
  s%gain = 3
! CHECK: :[[@LINE+1]]:{{.*}} [pointer-overwrite]
  !$acc update device(s)
  !$acc parallel loop present(s)
  do i = 1, 30
    s%samples(i) = s%samples(i) * s%gain
  end do
  !$acc exit data copyout(s%samples)
  !$acc exit data delete(s)
  if (any(s%samples /= 3)) error stop
end program
