! A basic datatype is known under any name, and a derived one may leave out any of the buffer.
! RUN: %{finds}
use mpi
integer, parameter :: precision = mpi_real8
real(8) :: edge(8), halo(8), strided(8)
call mpi_init(ierror)
kind_of_halo = mpi_double_precision
call mpi_type_vector(4, 1, 2, precision, kind_of_strided, ierror)
!$acc data create(edge, halo, strided)
!$acc kernels
edge = 1
halo = 0
strided = 1
!$acc end kernels
!$acc update self(strided(1:7))
! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-host]
call mpi_send(edge, 8, precision, 1, 0, mpi_comm_world, ierror)
call mpi_send(strided, 1, kind_of_strided, 1, 0, mpi_comm_world, ierror)
call mpi_recv(halo, 8, kind_of_halo, 1, 0, mpi_comm_world, mpi_status_ignore, ierror)
!$acc kernels
! CHECK: :[[@LINE+1]]:{{.*}} [stale-on-device]
edge = halo
!$acc end kernels
!$acc end data
end
