! A binding runs the dynamic type's procedure, and finalisation frees what a type holds.
! RUN: %{finds}
module solvers
  type, abstract :: solver
    real, allocatable :: x(:)
  contains
    procedure(step), deferred :: advance
  end type
  abstract interface
    subroutine step(self)
      import
      class(solver), intent(inout) :: self
    end subroutine
  end interface
  type, extends(solver) :: on_host
  contains
    procedure :: advance => advance_on_host
  end type
  type, extends(solver) :: on_device
  contains
    procedure :: advance => advance_on_device
  end type
contains
  subroutine advance_on_host(self)
    class(on_host), intent(inout) :: self
    self%x = 1
  end subroutine

  subroutine advance_on_device(self)
    class(on_device), intent(inout) :: self
    associate (x => self%x)
      !$acc kernels present(x)
      x = 2
      !$acc end kernels
    end associate
  end subroutine
end module

use solvers
class(solver), allocatable :: s
allocate(on_device :: s)
allocate(s%x(4))
!$acc enter data create(s%x)
call s%advance()
select type (s)
type is (on_host)
  print *, s%x(2)
type is (on_device)
! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  print *, s%x(1)
end select
! CHECK: :[[@LINE+1]]:{{.*}} [unbalanced-mapping]
deallocate(s)
end
