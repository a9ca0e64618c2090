! The entry goes, and the continuation stays valid.
! RUN: %{finds}
! RUN: %{fixes acc}
! RUN: %{reads}
! FIXED: copyout(out)
! FIXED-NEXT: !$acc parallel loop private(work)
program scratch
  real :: work(3), out(8)
  !$acc data copyout(out) &
! CHECK: :[[@LINE+1]]:{{.*}} [private-and-mapped]
  !$acc&     create(work)
  !$acc parallel loop private(work)
  do i = 1, 8
    work = i
    out(i) = sum(work)
  end do
  !$acc end data
  if (out(2) /= 6) error stop
end program
