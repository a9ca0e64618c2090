! The count of bands is not known, and may be 1, as the section that is passed has it.
! RUN: ferry check %s
module bands
  implicit none
contains
  subroutine expand(given, limits, spread_out)
    real, intent(in) :: given(:, :)
    integer, intent(in) :: limits(:)
    real, intent(out) :: spread_out(:)
    integer :: band, column, count
    count = maxval(limits)
    !$acc parallel loop copyin(given) copyout(spread_out)
    do column = 1, size(given, 2)
      do band = 1, count
        spread_out(column) = given(band, column)
      end do
    end do
  end subroutine
end module

program halves
  use bands
  real :: emissivity(1, 8), result(4)
  emissivity = 1
  call expand(emissivity(:, 1:4), [1], result)
  print *, result
end program
