! One array goes by many names: host association, associate, block, a pointer, a generic, a section.
! RUN: %{finds}
! RUN: %{breaks acc}
! RUN: %{fixes acc}
module tools
  interface fill
    module procedure fill_real, fill_integer
  end interface
contains
  subroutine fill_real(a, value)
    real :: a(0:), value
    !$acc parallel loop present(a)
    do i = 0, ubound(a, 1)
      a(i) = value
    end do
  end subroutine

  subroutine fill_integer(a, value)
    integer :: a(:), value
    a = value
  end subroutine
end module

program names
  use tools
  real, target :: grid(4, 3)
  grid = 0
  !$acc data copyin(grid)
  call work()
  if (any(grid(:, 1) /= 0) .or. any(grid(:, 3) /= 0)) error stop
! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  if (grid(4, 2) /= 7) error stop
  !$acc end data
contains
  subroutine work()
    associate (whole => grid)
      block
        real, pointer :: column(:)
        column => whole(:, 2)
        call fill(value=7.0, a=column)
      end block
    end associate
  end subroutine
end program
