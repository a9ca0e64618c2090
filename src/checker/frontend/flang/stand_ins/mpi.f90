! Module mpi, for the checker alone.
module mpi
  implicit none
  include 'mpif.h'
end module
