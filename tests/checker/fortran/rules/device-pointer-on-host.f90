! The host reads memory that only the device has.
! RUN: %{finds}
program direct
  use omp_lib
  use iso_c_binding
  type(c_ptr) :: block
  integer, pointer :: a(:)
  block = omp_target_alloc(40_c_size_t, omp_get_default_device())
  call c_f_pointer(block, a, [10])
  !$omp target has_device_addr(a)
  a = 1
  !$omp end target
! CHECK: :[[@LINE+1]]:{{.*}} [device-pointer-on-host]
  print *, a(1)
end program
