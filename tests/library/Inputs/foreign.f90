program foreign
  use ferry
  implicit none
  type :: grid
    real, allocatable :: x(:)
  end type
  type(grid) :: root
  character(200) :: message
  integer :: status

  allocate (root%x(10))
  call ferry_copyin(root, status, message)
  if (status /= ferry_error_type) stop 1
  print '(a)', trim(message)
end program
