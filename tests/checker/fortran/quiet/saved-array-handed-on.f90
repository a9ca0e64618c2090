! A module's array is allocated in each step, and another procedure hands its block on.
! RUN: ferry check %s | FileCheck %s
! CHECK: no findings; {{.*}} (100%)
module levels
  implicit none
  real, allocatable :: new(:), old(:)
contains
  subroutine begin_level()
    allocate(new(8), source=0.)
    !$acc enter data copyin(new)
  end subroutine

  subroutine end_level()
    if (allocated(old)) then
      !$acc exit data delete(old)
    end if
    call move_alloc(new, old)
  end subroutine
end module

program handed_on
  use levels
  implicit none
  integer :: step, i
  call begin_level()
  do step = 1, 100
    call end_level()
    call begin_level()
    !$acc parallel loop present(new, old)
    do i = 1, 8
      new(i) = old(i) + 1
    end do
  end do
end program
