! RUN: %{both acc-fortran}
program components
  implicit none
  type patch
    real, allocatable :: depth(:)
  end type
  type(patch) :: patches(2)
  integer :: p
  do p = 1, 2
    allocate (patches(p)%depth(4), source=0.0)
  end do
  !$acc enter data copyin(patches)
  !$acc enter data copyin(patches(1)%depth)
#ifndef WRONG
  !$acc enter data copyin(patches(2)%depth)
#endif
  !$acc parallel loop present(patches)
  do p = 1, 2
    ! CHECK: :[[@LINE+1]]:{{.*}} error: the device writes 'patches(2)%depth(3)' in host memory, since 'patches(2)%depth' is not attached [missing-deep-copy]
    patches(p)%depth(3) = p
  end do
  !$acc exit data copyout(patches(1)%depth)
#ifndef WRONG
  !$acc exit data copyout(patches(2)%depth)
#endif
  !$acc exit data delete(patches)
  if (patches(2)%depth(3) /= 2) stop 3
end program
