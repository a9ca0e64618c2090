! The rest of a clamped range is no proof that the range runs off its array.
! RUN: ferry check %s
program split
  real :: u(100), v(100)
  read *, k
  m = max(0, min(100, k))
  u = 1
  !$acc data copyin(u)
  do istep = 1, 5
    !$acc parallel loop
    do i = 1, m
      u(i) = 2 * u(i)
    end do
    do i = m + 1, 100
      v(i) = 2
    end do
  end do
  !$acc end data
end program
