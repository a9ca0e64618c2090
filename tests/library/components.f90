! Strided and aliasing pointers, recursive and polymorphic components, and member selection.
! RUN: gfortran %{acc} -O2 %s %{libferry-fortran} -o %t && ferry run %t
! RUN: gfortran %{omp} -O0 %s %{libferry-fortran} -o %t && ferry run %t
module grids
  implicit none
  type :: patch
    real(8) :: mass = 1
    real(8), allocatable :: state(:)
  end type
  type, extends(patch) :: wet_patch
    integer, allocatable :: depth(:, :)
  end type
  type :: tile
    integer :: id = 0
    type(patch) :: inner
  end type
  type :: chain
    integer :: value = 0
    type(chain), pointer :: next => null()
  end type
  type :: grid
    real(8) :: time = 0
    real(8), pointer :: field(:, :) => null(), row(:) => null(), masses(:) => null()
    type(wet_patch), allocatable :: patches(:)
    type(patch), pointer :: inners(:) => null()
    type(patch) :: corners(-1:1)
    class(patch), allocatable :: special
    type(chain), pointer :: ring => null()
    character(:), allocatable :: name
    integer, allocatable :: scalar, unused(:), empty(:)
  end type
  type(grid), target :: shared_grid
contains
  subroutine build(g)
    type(grid), target :: g
    type(tile), pointer :: tiles(:)
    integer :: i
    allocate (g%field(0:3, 5), source=1d0)
    g%row => g%field(2, 5:1:-2)
    allocate (g%patches(4), tiles(300), g%empty(0), g%ring)
    do i = 1, 4
      allocate (g%patches(i)%state(3), source=2d0)
      allocate (g%patches(i)%depth(2, 2), source=3)
    end do
    do i = 1, 300
      allocate (tiles(i)%inner%state(1), source=4d0)
    end do
    g%masses => g%patches%mass
    g%inners => tiles(200:)%inner
    allocate (g%corners(1)%state(1), source=5d0)
    allocate (g%special, source=g%patches(1))
    allocate (g%ring%next)
    g%ring%next%next => g%ring
    g%name = 'sea'
    g%scalar = 6
  end subroutine

  subroutine change(g)
    type(grid) :: g
    !$acc routine seq
    !$omp declare target
    g%time = 10
    g%row(2) = 11
    g%field(2, 3) = g%field(2, 3) + 1
    g%masses(4) = 13
    g%patches(4)%state(3) = 14
    g%patches(2)%depth(2, 2) = 15
    g%inners(101)%state(1) = 16
    g%corners(1)%state(1) = 17
    g%special%state(1) = 18
    g%ring%next%next%value = 19
    g%scalar = ichar(g%name(2:2))
  end subroutine

  subroutine change_on_device(g)
    type(grid) :: g
    !$acc serial present(g)
    !$omp target
    call change(g)
    !$omp end target
    !$acc end serial
  end subroutine
end module

program components
  use ferry
  use grids
  implicit none

  call build(shared_grid)
  call ferry_copyin(shared_grid)
  call change_on_device(shared_grid)
  associate (g => shared_grid)
    if (g%field(2, 3) /= 1 .or. g%patches(4)%state(3) /= 2 .or. g%inners(101)%state(1) /= 4) stop 1
    if (g%corners(1)%state(1) /= 5 .or. g%special%state(1) /= 2 .or. g%ring%value /= 0) stop 2

    call ferry_update_host(g, 'Patches%State, time ')
    if (g%time /= 10 .or. g%patches(4)%state(3) /= 14 .or. g%patches(2)%depth(2, 2) /= 3) stop 3

    g%name = 'ocean'
    call ferry_update_device(g, members='name')
    call change_on_device(g)
    call spoil_special(g%special)
    call ferry_update_host(g, 'special')
    call ferry_copyout(g)

    if (g%field(2, 3) /= 12 .or. g%patches(4)%mass /= 13 .or. g%patches(2)%depth(2, 2) /= 15) stop 4
    if (g%inners(101)%state(1) /= 16 .or. g%corners(1)%state(1) /= 17 .or. g%ring%value /= 19) stop 5
    if (g%name /= 'ocean' .or. g%scalar /= ichar('c') .or. allocated(g%unused)) stop 6
    select type (special => g%special)
    type is (wet_patch)
      if (special%state(1) /= 18 .or. special%depth(1, 1) /= 3) stop 7
    class default
      stop 8
    end select
  end associate
contains
  subroutine spoil_special(special)
    class(patch) :: special
    select type (special)
    type is (wet_patch)
      special%depth = -1
    end select
  end subroutine
end program
