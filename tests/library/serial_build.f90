! In a program with no device code the calls do nothing, even where a device is to be had.
! RUN: gfortran %s %{libferry-fortran} -o %t
! RUN: env LD_LIBRARY_PATH=%{build}/lib/ferry/emulator %t
program serial_build
  use ferry
  implicit none
  integer :: values(3) = 1
  call ferry_copyin(values)
  values = 2
  call ferry_copyout(values)
  if (any(values /= 2)) stop 1
end program
