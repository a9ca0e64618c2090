! Copying a derived type copies only the descriptors of its components.
! RUN: %{finds}
! RUN: %{fixes acc}
! RUN: %{reads}
! FIXED: !$acc data copy(p)
! FIXED-NEXT: !$acc data copy(p%x)
module particles
  type :: cloud
    integer :: n
    real, allocatable :: x(:)
  end type
contains
  subroutine drift(p)
    type(cloud), intent(inout) :: p
    integer :: i
    !$acc data copy(p)
    !$acc parallel loop default(present)
    do i = 1, p%n
! CHECK: :[[@LINE+1]]:{{.*}}'p%x'{{.*}} [missing-deep-copy]
      p%x(i) = p%x(i) + 1
    end do
    !$acc end data
  end subroutine
end module

use particles
type(cloud) :: dust
dust%n = 50
allocate(dust%x(dust%n), source=1.0)
call drift(dust)
if (any(dust%x /= 2)) error stop
end
