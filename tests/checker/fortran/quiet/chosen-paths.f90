! The type of an object, and a logical of any kind, decide which code runs.
! RUN: ferry check %s
module shapes
  implicit none
  type :: shape
  end type
  type, extends(shape) :: disc
  end type
  type, extends(shape) :: ring
  end type
contains
  subroutine fill(form, area, is_wanted)
    class(shape) :: form
    real :: area(4)
    logical(1) :: is_wanted
    !$acc kernels present(area)
    area = 1
    !$acc end kernels
    select type (form)
    class is (disc)
      print *, area
    class is (ring)
      if (.not. is_wanted) print *, area
    end select
  end subroutine
end module

program paths
  use shapes
  type(ring) :: form
  real :: area(4)
  !$acc data create(area)
  call fill(form, area, .true._1)
  !$acc end data
end program
