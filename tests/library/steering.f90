! Policies, queues, plans, comparisons and named blocks, from Fortran.
! RUN: gfortran %{acc} -fstack-arrays %s %{libferry-fortran} -o %t && ferry run %t %t.dot 2>&1 | FileCheck %s
! RUN: dot -Tsvg %t.dot | FileCheck %s --check-prefix=PICTURE
module steering_types
  implicit none
  type :: cell_t
    real(8), allocatable :: state(:), scratch(:), history(:)
  end type
  type :: mesh_t
    type(cell_t), allocatable :: cell(:, :)
    real(8), pointer :: work(:) => null()
    real(8) :: time = 0
  end type
end module

program steering
  use ferry
  use openacc
  use steering_types
  implicit none
  type(mesh_t), target :: mesh
  character(300) :: picture, message
  logical :: differs
  integer :: i, status

  allocate (mesh%cell(1, 0:2))
  do i = 0, 2
    allocate (mesh%cell(1, i)%state(4), mesh%cell(1, i)%scratch(8), mesh%cell(1, i)%history(2), source=1d0)
  end do
  call ferry_policy(mesh%cell, 'Scratch', 'create')
  call ferry_policy(mesh%cell, 'history', 'SKIP')
  call ferry_policy(mesh, 'time', 'keep', stat=status, errmsg=message)
  if (status /= ferry_error_argument .or. index(message, "'keep' is no policy") == 0) error stop 1
  call ferry_policy(mesh, 'cell%state', 'skip', stat=status, errmsg=message)
  if (index(message, "'mesh_t' itself declares no component") == 0) error stop 6

  ! CHECK: root%cell(:,:)%state real(kind=8) 3 3 96
  ! CHECK-NEXT: root%cell(:,:)%scratch real(kind=8) 3 3 192 create
  ! CHECK: not followed: root%cell(1,0)%history and 2 more like it: skipped by its policy
  call ferry_print_plan(mesh)
  ! PICTURE: >cell_t<
  call get_command_argument(1, picture)
  call ferry_draw_plan(mesh, picture)

  call ferry_set_device(0)
  call ferry_set_strict(.true.)
  call ferry_create(mesh)
  if (acc_is_present(mesh%cell(1, 2)%history)) error stop 2
  call ferry_update_device(mesh, queue=1)
  !$acc serial present(mesh) async(1)
  mesh%cell(1, 2)%scratch(1) = 5
  mesh%cell(1, 2)%state(3) = mesh%cell(1, 2)%state(3) + 5
  !$acc end serial
  !$acc wait(1)

  ! CHECK: differs: root%cell(1,2)%state(3)
  call ferry_verify(mesh, differs)
  if (.not. differs) error stop 3
  call ferry_update_host(mesh, queue=1)
  call ferry_verify(mesh, differs, file='/dev/null')
  if (differs .or. mesh%cell(1, 2)%state(3) /= 6 .or. mesh%cell(1, 2)%scratch(1) /= 1) error stop 4

  call use_automatic_array(command_argument_count() + 4)
  call ferry_delete(mesh)

contains

  subroutine use_automatic_array(n)
    integer, intent(in) :: n
    real(8), target :: work(n)

    work = 2
    mesh%work => work
    call ferry_add_block(work)
    call ferry_update_device(mesh, 'work')
    !$acc serial present(mesh)
    mesh%work(5) = mesh%work(1) + 1
    !$acc end serial
    call ferry_update_host(mesh, 'work')
    if (work(5) /= 3) error stop 5
    call ferry_remove_block(work)
  end subroutine
end program
