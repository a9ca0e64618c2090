! Roots of every kind, types of one name, and errors.
! RUN: gfortran %{acc} -O2 -fstack-arrays %s %{libferry-fortran} -o %t && ferry run %t | FileCheck %s
! RUN: not ferry run %t fatal 2>&1 | FileCheck %s --check-prefix=FATAL
! RUN: gfortran %{acc} -g0 %s %{libferry-fortran} -o %t
! RUN: not ferry run %t 2>&1 | FileCheck %s --check-prefix=NO-DEBUG
! NO-DEBUG: the root's type is unknown. Compile with gfortran and -g
module air
  type :: cell
    integer(8) :: id = 0
    real, allocatable :: values(:)
  end type
end module

module sea
  type :: cell
    real, allocatable :: values(:)
    integer(8) :: id = 0
  end type
end module

program roots
  use air, only: air_cell => cell
  use sea, only: sea_cell => cell
  use ferry
  use openacc
  implicit none
  type :: view
    real, pointer :: values(:) => null()
  end type
  type :: window
    type(view), allocatable :: views(:, :)
  end type
  type(air_cell) :: above
  type(sea_cell), allocatable :: below(:)
  real, allocatable :: plain(:, :)
  character(200) :: message
  integer :: status

  ! FATAL: roots.f90:[[@LINE+1]]: error: ferry_delete: the root is not mapped
  if (command_argument_count() > 0) call ferry_delete(above)

  allocate (above%values(4), below(3), plain(5, 5))
  allocate (below(3)%values(4))
  call ferry_copyin(above)
  call ferry_copyin(below)
  call ferry_copyin(plain, stat=status)
  if (status /= ferry_ok .or. .not. acc_is_present(plain)) stop 1
  if (.not. (acc_is_present(above%values) .and. acc_is_present(below(3)%values))) stop 2
  call ferry_delete(below)
  if (acc_is_present(below(3)%values)) stop 3

  call ferry_update_host(above, 'value', status, message)
  if (status /= ferry_error_argument) stop 4
  ! CHECK: error: ferry_update_host: there is no member 'value'{{.*}}id, values
  print '(a)', trim(message)
  call point_at_stack(10 + command_argument_count())
contains
  subroutine point_at_stack(count)
    integer :: count
    real, target :: automatic(count)
    type(window) :: frame
    allocate (frame%views(0:2, -1:1))
    frame%views(2, 0)%values => automatic
    automatic = 1
    call ferry_copyin(frame)
    !$acc serial present(frame)
    frame%views(2, 0)%values(count) = 2
    !$acc end serial
    if (automatic(count) /= 1) stop 5
    call ferry_copyout(frame)
    if (automatic(count) /= 2) stop 6
  end subroutine
end program
