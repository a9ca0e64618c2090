! The class of the object is one of two, and each has a kernel.
! RUN: ferry check %s
! RUN: %{finds WRONG}
! CHECK: error: {{.*}} [stale-on-host]
module m
  type, abstract :: base
  contains
    procedure(st), deferred :: step
  end type
  abstract interface
    subroutine st(s, a)
      import
      class(base) :: s
      real :: a(:)
    end subroutine
  end interface
  type, extends(base) :: ones
  contains
    procedure :: step => set_ones
  end type
  type, extends(base) :: twos
  contains
    procedure :: step => set_twos
  end type
contains
  subroutine set_ones(s, a)
    class(ones) :: s
    real :: a(:)
    !$acc kernels present(a)
    a = 1
    !$acc end kernels
  end subroutine
  subroutine set_twos(s, a)
    class(twos) :: s
    real :: a(:)
    !$acc kernels present(a)
    a = 2
    !$acc end kernels
  end subroutine
end module
program p
  use m
  class(base), allocatable :: s
  real :: a(10)
  if (command_argument_count() > 0) then
    allocate(ones :: s)
  else
    allocate(twos :: s)
  end if
  !$acc enter data create(a)
  call s%step(a)
#ifndef WRONG
  !$acc update self(a)
#endif
  print *, a
end
