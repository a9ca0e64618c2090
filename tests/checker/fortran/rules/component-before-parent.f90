! A component's descriptor is a part of its parent.
! RUN: %{finds}
program race
  type :: sheet
    integer, pointer :: laps(:)
    integer :: count
  end type
  type(sheet) :: s
  allocate(s%laps(4))
  !$omp target enter data map(to: s%laps)
! CHECK: :[[@LINE+1]]:{{.*}} [partially-present]
  !$omp target enter data map(to: s)
! CHECK: unsafe fix: add '!$omp target enter data map(to: s)' before
end program
! CHECK-SAME: ; remove 's' from its clause{{$}}
