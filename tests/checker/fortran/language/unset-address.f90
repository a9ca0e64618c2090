! An address that comes of a reported mistake is no further cause of unjudged accesses.
! RUN: not ferry check %s | FileCheck %s --implicit-check-not='share this storage'
! CHECK: [uninitialized-private]
module stack
contains
  subroutine use_scratch(top)
    !$acc routine seq
    integer(8) :: top
    real :: work(10)
    pointer (at, work)
    at = top + 40
    work(1) = 0
  end subroutine
end module

program main
  use stack
  integer(8) :: top
  integer :: i
  !$acc parallel loop private(top)
  do i = 1, 10
    call use_scratch(top)
  end do
end program
