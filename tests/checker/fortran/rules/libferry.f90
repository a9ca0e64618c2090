! libferry's calls map a whole graph, and update only the components that they name.
! RUN: %{finds}
! RUN: %{breaks acc}
! RUN: %{fixes acc}
program deep
  use ferry
  type :: pair
    real, allocatable :: left(:), right(:)
  end type
  type(pair) :: p
  allocate(p%left(4), p%right(4), source=0.0)
  call ferry_copyin(p)
  !$acc parallel loop present(p)
  do i = 1, 4
    p%left(i) = 1
    p%right(i) = 2
  end do
  call ferry_update_host(p, 'LEFT')
  if (any(p%left /= 1)) error stop
! CHECK: :[[@LINE+1]]:{{.*}}'p%right'{{.*}} [stale-on-host]
  if (any(p%right /= 2)) error stop
  call ferry_delete(p)
end program
