! A procedure's variables cannot be saved unasked. Once the user has done so, they can be mapped.
! RUN: %{refuses}
! RUN: sed -i 's/real(8) :: u/real(8), save :: u/' %{s:basename} && ferry map
! RUN: ferry sanitize gfortran -fopenacc -foffload=disable %{s:basename} && ./a.out
! CHECK: error: a contained procedure uses 'u' too, {{.*}} give it the 'save' attribute
call solve
end

subroutine solve
  implicit none
  real(8) :: u(1000)
  integer :: i, step
  u = 1
  do step = 1, 4
    !$acc parallel loop
    do i = 1, 1000
      u(i) = u(i) + 1
    end do
  end do
  call verify
contains
  subroutine verify
    if (sum(u) /= 5000) error stop
  end subroutine
end subroutine
