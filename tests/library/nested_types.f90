! Derived types with nested allocatable components and bounds that do not start at one.
! RUN: gfortran %{acc} -O2 %s %{libferry-fortran} -o %t && ferry run %t
module basin_types
  implicit none
  type :: layer
    real(8), allocatable :: salt(:)
  end type
  type :: basin
    integer :: layers
    type(layer), allocatable :: stack(:)
    real(8), allocatable :: inflow(:, :), unused(:)
  end type
end module

program mixing
  use basin_types
  use ferry
  implicit none
  type(basin) :: b
  integer :: l, i

  b%layers = 200
  allocate (b%stack(b%layers), b%inflow(-1:30, b%layers))
  do l = 1, b%layers
    allocate (b%stack(l)%salt(-1:30), source=real(l, 8))
    b%inflow(:, l) = [(i, i = -1, 30)]
  end do

  call ferry_copyin(b)
  b%inflow = 0
  !$acc parallel loop present(b)
  do l = 1, 200
    do i = -1, 30
      b%stack(l)%salt(i) = b%stack(l)%salt(i) + b%inflow(i, l)
    end do
  end do
  if (b%stack(7)%salt(5) /= 7) error stop 'the kernel wrote host memory'
  call ferry_copyout(b)

  do l = 1, b%layers
    if (any(b%stack(l)%salt /= [(l + i, i = -1, 30)])) error stop 'wrong values came back'
  end do
  if (allocated(b%unused)) error stop 'a descriptor changed'
end program
