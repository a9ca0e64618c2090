! A named array moves just its own elements, whatever else points into its block.
! RUN: gfortran %{acc} %s %{libferry-fortran} -o %t && ferry run %t
program views
  use ferry
  implicit none
  type :: state_t
    real(8), pointer :: whole(:, :), density(:), energy(:), corner(:, :)
  end type
  type(state_t) :: state
  integer :: i

  allocate (state%whole(3, 20), source=0d0)
  state%density => state%whole(1, :)
  state%energy => state%whole(2, 20:1:-1)
  state%corner => state%whole(2:3, 19:20)
  call ferry_copyin(state)
  !$acc serial present(state)
  do i = 1, 20
    state%density(i) = 1
    state%energy(i) = 5
  end do
  !$acc end serial

  state%energy = 2
  call ferry_update_device(state, 'energy')
  state%whole = -1
  call ferry_update_host(state, 'corner')
  if (sum(state%corner) /= 4 .or. count(state%whole == -1) /= 56) error stop 'corner'
  call ferry_update_host(state, 'whole')
  if (any(state%density /= 1) .or. any(state%energy /= 2)) error stop 'strided'

  state%whole = 0
  call ferry_update_device(state, 'whole')
  state%whole = -1
  call ferry_update_host(state, 'whole')
  if (any(state%whole /= 0)) error stop 'whole'
  call ferry_delete(state)
end program
