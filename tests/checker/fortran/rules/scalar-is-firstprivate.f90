! A sum that is in no clause never comes back.
! RUN: %{finds}
! RUN: %{breaks omp}
! RUN: %{fixes omp}
! RUN: %{reads}
! FIXED: reduction(+: total)
program summing
  total = 0
  !$omp target teams distribute parallel do
  do i = 1, 10
    total = total + i
  end do
! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
  if (total /= 55) error stop
end program
