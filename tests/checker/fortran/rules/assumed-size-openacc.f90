! An assumed-size matrix in an OpenACC clause gets the bounds that the loops use.
! RUN: %{finds}
! RUN: %{fixes acc}
program totals
  integer :: table(3, 4), total(4)
  table = 2
  call add_up(table, 3, 4, total)
  if (any(total /= 6)) error stop
end program

subroutine add_up(table, rows, columns, total)
  integer :: rows, columns, table(rows, *), total(columns)
! CHECK: :[[@LINE+2]]:{{.*}} [missing-range]
! CHECK: fix: copyin(table(1:rows, 1:columns))
  !$acc parallel loop copyin(table) copyout(total)
  do j = 1, columns
    total(j) = 0
    do i = 1, rows
      total(j) = total(j) + table(i, j)
    end do
  end do
end subroutine
