! gfortran cannot map a section that runs backwards, and passes a component of an array as a copy.
! RUN: %{refuses}
! CHECK-DAG: 'reversed' is a section that runs backwards
! CHECK-DAG: 'picked' is a component of an array's elements
program odd_sections
  implicit none
  type point
    real :: x = 0, y = 0
  end type
  type(point) :: points(4)
  real :: a(8)
  a = 0
  call number(a(7:2:-1))
  call shift(points(1:4)%x)
  print *, a, points
contains
  subroutine number(reversed)
    real :: reversed(:)
    integer :: i
    !$acc parallel loop
    do i = 1, size(reversed)
      reversed(i) = i
    end do
  end subroutine

  subroutine shift(picked)
    real :: picked(:)
    integer :: i
    !$acc parallel loop
    do i = 1, size(picked)
      picked(i) = picked(i) + 1
    end do
  end subroutine
end program
