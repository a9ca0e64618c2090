! With OpenMP, gfortran maps a whole common block wherever a kernel names a part of it.
! RUN: %{maps as omp fortran}
! RUN: %{says}
! RUN: %{maps acc fortran}
! SAYS-DAG: v: copied by each kernel that uses it ({{.*}} whole common block
! SAYS-DAG: a: copied in
program blocks
  common /fields/ n, u(1000), v(1000)
  common /passed/ a(1000), b(1000)
  n = 1000
  u = 1
  v = 2
  a = 1
  do k = 1, 3
    call add
    call double(a)
  end do
  if (u(3) /= 7 .or. a(3) /= 8) error stop
end program

subroutine add
  common /fields/ n, u(1000), v(1000)
  !$acc parallel loop
  do i = 1, n
    u(i) = u(i) + v(n + 1 - i)
  end do
end subroutine

subroutine double(x)
  real :: x(1000)
  !$acc parallel loop
  do i = 1, 1000
    x(i) = 2 * x(i)
  end do
end subroutine
