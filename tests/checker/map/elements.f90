! Lists and ranges of elements, by each component's own bounds.
! RUN: %{maps acc fortran}
! RUN: %{reads}
module meshes
  implicit none
  type cell_type
    real(8), allocatable :: state(:)
  end type
  type mesh_type
    type(cell_type), allocatable :: cell(:)
    real(8), allocatable :: u(:, :)
    integer :: border(4)
  end type
end module

program halo
  use meshes
  implicit none
  type(mesh_type) :: mesh
  real(8) :: buffer(3, 4)
  integer :: c, step
  allocate(mesh%cell(-3:200), mesh%u(3, -3:200))
  mesh%u = 0
  do c = -3, 200
    allocate(mesh%cell(c)%state(3))
    mesh%cell(c)%state = c
  end do
  mesh%border = [9, 3, 150, 77]
  do step = 1, 5
    !$acc parallel loop
    do c = -3, 200
      mesh%cell(c)%state(2) = mesh%cell(c)%state(2) + 1
      mesh%u(2, c) = mesh%u(2, c) + mesh%cell(c)%state(1)
    end do
    ! CHECK: call ferry_update_host_elements(mesh, 'cell(i)%state, u(:, i)', indices=mesh%border(1:4))
    do c = 1, 4
      buffer(:, c) = mesh%cell(mesh%border(c))%state + mesh%u(:, mesh%border(c))
    end do
    ! CHECK-NOT: ferry_update_host
    ! CHECK: call ferry_update_device_elements(mesh, 'cell(i)%state', first=-3, last=0)
    do c = 1, 4
      mesh%cell(c - 4)%state(:) = buffer(:, c)
    end do
  end do
  if (mesh%cell(-1)%state(2) /= 905 .or. mesh%u(2, -1) /= 599) error stop
end program
