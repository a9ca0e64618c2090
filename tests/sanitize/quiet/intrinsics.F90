! libgfortran's intrinsics read and write like the program, even when they write the same values.
! RUN: %{both acc-fortran}
program products
  implicit none
  real(8) :: factor(40, 40), work(40, 40), total
  integer :: pass, i
  factor = 1
  do pass = 1, 2
    work = matmul(factor, factor)
    total = 0
    !$acc serial copyin(work) copy(total)
    do i = 1, 40
      work(i, 1) = work(i, 1) + 1
      total = total + work(i, 1)
    end do
    !$acc end serial
  end do
#ifdef WRONG
  ! CHECK: :[[@LINE+1]]:{{.*}} error: the host reads an old value of 'work(1,1)' [stale-on-host]
  factor = cshift(work, 1)
#endif
  if (total /= 1640) stop 3
end program
