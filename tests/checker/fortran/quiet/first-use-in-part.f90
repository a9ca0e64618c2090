! Work space gets its size on first use, and a routine sends all but its last element.
! RUN: ferry check %s
module spaces
  implicit none
  real, allocatable :: work(:)
  logical :: is_first = .true.
contains
  subroutine send(a, n)
    integer, intent(in) :: n
    real :: a(n)
    !$acc update device(a)
  end subroutine

  subroutine advance(n)
    integer, intent(in) :: n
    integer :: i
    if (is_first) then
      is_first = .false.
      allocate(work(n))
      !$acc enter data create(work)
    end if
    !$acc parallel loop present(work)
    do i = 1, size(work)
      work(i) = 1
    end do
    call send(work, size(work) - 1)
    !$acc update self(work(size(work):))
    print *, work(size(work))
  end subroutine
end module

program first_use
  use spaces
  implicit none
  integer :: sizes(100), step
  real :: noise
  read *, sizes
  do step = 1, 100
    call random_number(noise)
    if (noise < 0.5) call advance(sizes(step))
  end do
end program
