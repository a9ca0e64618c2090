! Work space that is allocated and mapped on its first use, which only some runs come to.
! RUN: %{passes acc}
! RUN: ferry check %s | FileCheck %s --check-prefix=JUDGED
! JUDGED: (100%)
! RUN: %{finds WRONG}
module smoother
  implicit none
contains
  subroutine smooth(u)
    real, intent(inout) :: u(:)
    real, allocatable, save :: work(:)
    logical, save :: is_first = .true.
    integer :: i
    if (is_first) then
      is_first = .false.
      allocate(work(size(u)))
#ifndef WRONG
      !$acc enter data create(work)
#endif
    end if
    ! CHECK: :[[@LINE+1]]:{{.*}} 'work' {{.*}} [not-present]
    !$acc parallel loop default(present)
    do i = 1, size(u)
      work(i) = u(i)
    end do
    !$acc parallel loop default(present)
    do i = 1, size(u)
      u(i) = work(i) + 1
    end do
  end subroutine
end module

program first_use
  use smoother
  implicit none
  real :: u(8), v(8), noise
  integer :: step, tracer, tracers
  tracers = command_argument_count() + 2
  u = 0
  v = 0
  !$acc enter data copyin(u, v)
  do step = 1, 100
    call random_number(noise)
    do tracer = 1, tracers
      if (noise < 2) call smooth(v)
    end do
    if (noise < 3) call smooth(u)
    !$acc update self(u)
  end do
  if (u(1) /= 100) error stop
end program
