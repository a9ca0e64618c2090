! Defined operators and assignment, procedure pointers, finalisers and forall read and write too.
! RUN: %{finds}
module indirect_fields
  implicit none
  real :: summed(4), assigned(4), pointed(4), finalised(4)
  type :: token
    integer :: n = 0
  contains
    final :: finish
  end type
  type :: number
    real :: value
  end type
  interface operator(.plus.)
    module procedure plus
  end interface
  interface assignment(=)
    module procedure assign
  end interface
contains
  real function plus(x, y)
    real, intent(in) :: x, y
! CHECK-DAG: :[[@LINE+1]]:{{.*}}'summed({{.*}} [stale-on-host]
    plus = x + y + summed(1)
  end function

  subroutine assign(to, from)
    type(number), intent(out) :: to
    integer, intent(in) :: from
! CHECK-DAG: :[[@LINE+1]]:{{.*}}'assigned({{.*}} [stale-on-host]
    to%value = assigned(from)
  end subroutine

  subroutine show()
! CHECK-DAG: :[[@LINE+1]]:{{.*}}'pointed({{.*}} [stale-on-host]
    print *, pointed(1)
  end subroutine

  subroutine finish(self)
    type(token), intent(inout) :: self
! CHECK-DAG: :[[@LINE+1]]:{{.*}}'finalised({{.*}} [stale-on-host]
    print *, finalised(1), self%n
  end subroutine
end module

program indirect
  use indirect_fields
  implicit none
  procedure(show), pointer :: action
  type(number) :: x
  real :: source(4), copy(4)
  integer :: i

  !$acc data copyout(summed, assigned, pointed, finalised, source)
  !$acc kernels
  summed = 1
  assigned = 2
  pointed = 3
  finalised = 4
  source = 5
  !$acc end kernels
  print *, 1.0 .plus. 2.0
  x = 1
  action => show
  call action()
  block
    type(token) :: passing
    passing%n = 1
  end block
! CHECK-DAG: :[[@LINE+1]]:{{.*}}'source({{.*}} [stale-on-host]
  forall (i=1:4) copy(i) = source(i)
  !$acc end data
  print *, x%value, copy
end program
