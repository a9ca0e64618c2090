! A return must not skip the end of a data region. One from a callee, or past a declare, does not.
! RUN: ferry check %s > %t; test $? = 1 && FileCheck %s --implicit-check-not=warning: < %t
subroutine fill(a, n, is_empty)
  integer :: n, i
  real :: a(n)
  logical :: is_empty
  !$acc declare copy(a)
  if (is_empty) return
  !$acc parallel loop
  do i = 1, n
    a(i) = i
  end do
end

subroutine set_up(a, n, is_empty, is_bad)
  integer :: n
  real :: a(n)
  logical :: is_empty, is_bad
  !$acc data copy(a)
  call fill(a, n, is_empty)
  ! CHECK: [[@LINE+1]]:15: warning: this return jumps out of a data region, whose data may stay mapped
  if (is_bad) return
  !$acc end data
end
