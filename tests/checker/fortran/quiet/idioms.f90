! Ways of real codes that come close to mistakes.
! RUN: %{passes acc}
module grid
  implicit none
  type :: fields
    real, allocatable :: density(:, :), energy(:, :)
  end type
  type :: tile
    type(fields) :: field
    integer :: nx = 6, ny = 5
  end type
  type :: chunk_type
    type(tile), allocatable :: tiles(:)
  end type
  type(chunk_type) :: chunk
  real, allocatable :: old(:), new(:)
contains
  subroutine heat(nx, ny, density, energy, source, on_device)
    integer, intent(in) :: nx, ny
    real :: density(-1:nx + 2, -1:ny + 2), energy(-1:nx + 2, -1:ny + 2)
    real, optional :: source(:)
    logical, intent(in) :: on_device
    integer :: i, j
    real :: mean
    !$acc parallel loop collapse(2) present(density, energy) if(on_device)
    do j = 1, ny
      do i = 1, nx
        mean = (density(i - 1, j) + density(i + 1, j)) / 2
        energy(i, j) = energy(i, j) + mean
      end do
    end do
    !$acc end parallel loop
    if (.not. present(source)) return
    !$acc serial copyin(source) present(energy)
    energy(1:nx, 1) = energy(1:nx, 1) + source
    !$acc end serial
  end subroutine
end module

program idioms
  use grid
  implicit none
  integer :: step, i
  allocate(chunk%tiles(1))
  associate (t => chunk%tiles(1))
    allocate(t%field%density(-1:t%nx + 2, -1:t%ny + 2), source=1.0)
    t%field%energy = 0 * t%field%density
  end associate
  allocate(old(9), new(9), source=0.0)
  !$acc enter data copyin(old, new)
  !$acc data copyin(chunk%tiles(1)%field%density) &
  !$acc      copy(chunk%tiles(1)%field%energy)
  time: do step = 1, 10
    call heat(6, 5, chunk%tiles(1)%field%density, chunk%tiles(1)%field%energy, on_device=.true.)
    !$acc parallel loop default(present)
    do i = 9, 1, -1
      new(i) = old(i) + 1
    end do
    !$acc kernels
    old = new
    !$acc end kernels
    if (mod(step, 5) /= 0) cycle time
    !$acc update self(old)
    where (old > 99) old = 0
    !$acc update device(old)
  end do time
  call heat(6, 5, chunk%tiles(1)%field%density, chunk%tiles(1)%field%energy, [(1.0, i = 1, 6)], .true.)
  !$acc end data
  !$acc exit data copyout(old) delete(new)
  if (any(old /= 10) .or. maxval(chunk%tiles(1)%field%energy) /= 12) error stop
  deallocate(old, new, chunk%tiles)
end program
