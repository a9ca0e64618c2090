! libferry waits for the queues, and then brings back only the components that a kernel wrote.
! RUN: %{finds}
! RUN: %{breaks acc}
program deep
  use ferry
  type :: model
    integer :: step = 0, history(4) = 0
    real, allocatable :: log(:), field(:, :)
  end type
  type(model) :: m
  allocate(m%log(4), m%field(4, 4), source=0.0)
  call ferry_copyin(m)
  !$acc parallel loop present(m) async(1)
  do i = 2, 4
    m%field(i, 2) = 1
    m%history(i) = i
  end do
  m%step = 1
  m%log(1) = 1
  call ferry_update_host(m)
  if (m%step /= 1 .or. m%log(1) /= 1 .or. m%field(2, 2) /= 1) error stop
! CHECK: :[[@LINE+1]]:{{.*}} [host-write-lost]
  m%field(1, 1) = 5
! CHECK: :[[@LINE+1]]:{{.*}} [host-write-lost]
  m%history(1) = 5
  call ferry_copyout(m)
  if (m%field(1, 1) /= 5) error stop

  ! The type holds pointers, so it is sent.
  call ferry_create(m)
  !$acc parallel loop present(m)
  do i = 1, 4
    m%log(i) = m%step
  end do
  m%step = 2
  call ferry_copyout(m)
  if (m%step /= 2) error stop
end program
