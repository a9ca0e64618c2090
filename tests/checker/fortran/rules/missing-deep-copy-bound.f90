! Type-bound procedures enter and leave an object, and forget one of its components.
! RUN: %{finds}
! RUN: %{fixes acc}
module fields
  type :: field
    real, allocatable :: old(:), new(:)
  contains
    procedure :: start, advance, finish
  end type
contains
  subroutine start(this, n)
    class(field), intent(inout) :: this
    allocate(this%old(n), this%new(n))
    this%old = 1
    call send(this)
  end subroutine

  subroutine send(f)
    type(field), intent(inout) :: f
    !$acc enter data copyin(f)
    !$acc enter data create(f%new)
  end subroutine

  subroutine advance(this)
    class(field), intent(inout) :: this
    call double(size(this%old), this%old, this%new)
  end subroutine

  subroutine double(n, from, to)
    real :: from(n), to(n)
! CHECK: :[[@LINE+1]]:{{.*}} [missing-deep-copy]
    !$acc parallel loop present(from, to)
    do i = 1, size(to)
      to(i) = 2 * from(i)
    end do
  end subroutine

  subroutine finish(this)
    class(field), intent(inout) :: this
    call fetch(this)
  end subroutine

  subroutine fetch(f)
    type(field), intent(inout) :: f
    !$acc exit data copyout(f%new)
    !$acc exit data delete(f)
  end subroutine
end module

use fields
class(field), allocatable :: heat
allocate(heat)
call heat%start(12)
call heat%advance()
call heat%finish()
if (any(heat%new /= 2)) error stop
end
