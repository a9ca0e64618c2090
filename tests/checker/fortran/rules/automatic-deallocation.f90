! A local allocatable is freed at the end of its procedure, mapped or not.
! RUN: %{finds}
! RUN: %{fixes acc}
subroutine work(n, total)
  real, allocatable :: scratch(:)
  allocate(scratch(n))
! CHECK: :[[@LINE+1]]:{{.*}} [unbalanced-mapping]
  !$acc enter data create(scratch)
  total = 0
  !$acc parallel loop present(scratch) reduction(+:total)
  do i = 1, n
    scratch(i) = 1
    total = total + scratch(i)
  end do
end subroutine

call work(8, total)
if (total /= 8) error stop
end
