! An option picks an object's class, and a routine that may fail allocates its member anew.
! RUN: ferry check %s | FileCheck %s --check-prefix=RIGHT
! RUN: not ferry check %s -- -DWRONG | FileCheck %s --implicit-check-not='{{(error|warning):}}'
! RIGHT: no findings; {{.*}} (100%)
module optics
  type :: clear
    real, allocatable :: depth(:)
  end type
  type, extends(clear) :: cloudy
    real, allocatable :: albedo(:)
  end type
contains
  subroutine resize(this, n)
    class(clear) :: this
    integer :: n
    if (n <= 0) return
    if (allocated(this%depth)) deallocate(this%depth)
    allocate(this%depth(n))
    this%depth = 0
  end subroutine

  subroutine thicken(depth, n)
    integer :: n, i
    real :: depth(n)
#ifdef WRONG
    !$acc parallel loop copyin(depth)
#else
    !$acc parallel loop copy(depth)
#endif
    do i = 1, n
      depth(i) = depth(i) + 1
    end do
  end subroutine
end module

program main
  use optics
  class(clear), allocatable :: sky
  integer :: kind, n, m
  read *, kind, n, m
  if (kind == 1) then
    allocate(clear :: sky)
  else
    allocate(cloudy :: sky)
  end if
  call resize(sky, n)
  call resize(sky, m)
  call thicken(sky%depth, size(sky%depth))
  ! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  print *, sky%depth(1)
end program
