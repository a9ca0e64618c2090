! With no caller, the object may be of any type that extends the declared one.
! RUN: ferry check %s
module optics
  implicit none
  type :: base
    integer :: bands
  end type
  type, extends(base) :: scattering
    real :: albedo(8)
  end type
contains
  subroutine clear(props)
    class(base) :: props
    integer :: i
    !$acc enter data copyin(props)
    select type (props)
    type is (scattering)
      !$acc parallel loop
      do i = 1, 8
        props%albedo(i) = 0
      end do
    end select
  end subroutine
end module
