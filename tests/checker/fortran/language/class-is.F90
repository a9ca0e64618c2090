! Of the `class is` guards that match, the nearest is taken, wherever it is written.
! RUN: %{passes acc}
! RUN: %{finds WRONG}
program guards
  implicit none
  type :: writer
  end type
  type, extends(writer) :: file_writer
  end type
  type, extends(file_writer) :: binary_writer
  end type
  type, extends(writer) :: null_writer
  end type
  class(writer), allocatable :: output
  integer :: u(8), i
#ifdef WRONG
  allocate(null_writer :: output)
#else
  allocate(binary_writer :: output)
#endif
  u = 0
  !$acc enter data copyin(u)
  !$acc parallel loop present(u)
  do i = 1, 8
    u(i) = 1
  end do
  select type (output)
  class is (writer)
    continue
  class is (file_writer)
    !$acc update self(u)
  end select
  ! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  if (u(1) /= 1) error stop
end program
