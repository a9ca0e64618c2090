! Each level but the first reads what the level above has left in a private array.
! RUN: %{passes acc}
program columns
  implicit none
  real :: above(3), total(8)
  integer :: column, level, m, top
  top = 1 + command_argument_count()
  !$acc parallel loop private(above) copyout(total)
  do column = 1, 8
    total(column) = 0
    do level = top, 6
      if (level > top) total(column) = total(column) + above(2)
      do m = 1, 3
        above(m) = level
      end do
    end do
  end do
  if (total(1) /= 15) error stop 1
end program
