! Times a million elements with two allocatable components each, beside a flat copy of as many
! bytes. With an argument, it times the hand-written loop instead.
program components
  use ferry
  use iso_fortran_env, only: int64, output_unit, real64
  implicit none
  integer, parameter :: elements = 1000000, fields = 5, repeats = 7

  type :: cell
    real(real64), allocatable :: state(:), flux(:)
  end type
  type :: grid
    type(cell), allocatable :: cells(:)
  end type

  type(grid) :: mesh
  integer(int64) :: started
  integer :: i, warm_up(1)

  !$acc parallel copyout(warm_up)
  warm_up = 1
  !$acc end parallel

  allocate (mesh%cells(elements))
  do i = 1, elements
    allocate (mesh%cells(i)%state(fields), mesh%cells(i)%flux(fields), source=real(i, real64))
  end do

  if (command_argument_count() > 0) then
    call time_by_hand()
  else
    call time_ferry()
    call time_flat()
  end if

contains

  subroutine time_ferry()
    call system_clock(started)
    call ferry_copyin(mesh)
    call report('first_copyin')

    mesh%cells(elements)%flux = 0
    !$acc parallel loop gang vector present(mesh)
    do i = 1, elements
      mesh%cells(i)%state(2) = mesh%cells(i)%state(2) + mesh%cells(i)%flux(2)
    end do
    call ferry_copyout(mesh)
    if (any([(mesh%cells(i)%state(2) /= 2*i, i=1, elements)])) error stop 'wrong result'
  end subroutine

  subroutine time_flat()
    real(real64), allocatable :: flat(:)
    allocate (flat(elements*(storage_size(mesh%cells)/64 + 2*fields)), source=1.0_real64)
    do i = 1, repeats
      call system_clock(started)
      !$acc enter data copyin(flat)
      call report('flat_copyin')
      !$acc exit data delete(flat)
    end do
  end subroutine

  subroutine time_by_hand()
    interface
      subroutine exit_at_once(status) bind(c, name='_Exit')
        use iso_c_binding, only: c_int
        integer(c_int), value :: status
      end subroutine
    end interface

    call system_clock(started)
    !$acc enter data copyin(mesh)
    !$acc enter data copyin(mesh%cells)
    do i = 1, elements
      !$acc enter data copyin(mesh%cells(i)%state)
      !$acc enter data copyin(mesh%cells(i)%flux)
    end do
    call report('by_hand')
    ! The runtime would take as long again to unmap it all.
    flush (output_unit)
    call exit_at_once(0)
  end subroutine

  subroutine report(name)
    character(*), intent(in) :: name
    integer(int64) :: now, per_second
    call system_clock(now, per_second)
    print '(a, 1x, f0.4)', name, 1d3*real(now - started, real64)/real(per_second, real64)
  end subroutine
end program
