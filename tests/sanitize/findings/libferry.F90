! RUN: %{both acc-fortran-ferry}
program deep
  use ferry
  implicit none
  type cell
    real(8), allocatable :: state(:)
  end type
  type grid
    type(cell), allocatable :: cells(:)
  end type
  type(grid) :: mesh
  integer :: i
  allocate (mesh%cells(3))
  do i = 1, 3
    allocate (mesh%cells(i)%state(2), source=0d0)
  end do
  call ferry_copyin(mesh)
  !$acc parallel loop present(mesh)
  do i = 1, 3
    mesh%cells(i)%state(2) = i
  end do
#ifndef WRONG
  call ferry_update_host(mesh)
#endif
  ! CHECK: :[[@LINE+1]]:{{.*}} error: the host reads an old value of 'mesh%cells(3)%state(2)' [stale-on-host]
  if (mesh%cells(3)%state(2) /= 3) stop 3
  call ferry_delete(mesh)
end program
