! Module openacc, for the checker alone.
module openacc
  use, intrinsic :: iso_c_binding, only: c_ptr
  implicit none
  private :: c_ptr
  include 'openacc_lib.h'
  type(c_ptr), external :: acc_malloc, acc_deviceptr, acc_hostptr
end module
