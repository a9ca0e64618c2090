! Strings choose the way, and one condition that is not followed guards a region and its kernel.
! RUN: %{passes acc}
module sides
contains
  subroutine sync(a, side)
    real :: a(4)
    character(*) :: side
    select case (side)
    case ('device')
      !$acc update device(a)
    case ('host')
      !$acc update self(a)
    end select
  end subroutine
end module

use sides
real :: a(4), tolerance
logical :: exists
inquire (file='missing', exist=exists)
call random_number(tolerance)
!$acc data create(a) if(tolerance < 2 .and. .not. exists)
a = 1
call sync(a, 'device')
!$acc kernels present(a) if(tolerance < 2 .and. .not. exists)
a = a + 1
!$acc end kernels
call sync(a, 'host')
!$acc end data
if (any(a /= 2)) error stop
end
