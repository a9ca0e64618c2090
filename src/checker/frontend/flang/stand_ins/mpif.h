! MPI's handles as integers, for the checker alone. Their values mean nothing.
      include 'mpi_common.h'
      integer, parameter :: mpi_comm_null=1, mpi_comm_world=2
      integer, parameter :: mpi_comm_self=3
      integer, parameter :: mpi_datatype_null=4, mpi_byte=5
      integer, parameter :: mpi_packed=6, mpi_character=7
      integer, parameter :: mpi_logical=8, mpi_integer=9
      integer, parameter :: mpi_integer1=10, mpi_integer2=11
      integer, parameter :: mpi_integer4=12, mpi_integer8=13
      integer, parameter :: mpi_real=14, mpi_real4=15, mpi_real8=16
      integer, parameter :: mpi_real16=17, mpi_double_precision=18
      integer, parameter :: mpi_complex=19, mpi_complex8=20
      integer, parameter :: mpi_complex16=21, mpi_double_complex=22
      integer, parameter :: mpi_2integer=23, mpi_2real=24
      integer, parameter :: mpi_2double_precision=25, mpi_double=26
      integer, parameter :: mpi_float=27, mpi_int=28, mpi_aint=29
      integer, parameter :: mpi_offset=30
      integer, parameter :: mpi_op_null=31, mpi_max=32, mpi_min=33
      integer, parameter :: mpi_sum=34, mpi_prod=35, mpi_land=36
      integer, parameter :: mpi_band=37, mpi_lor=38, mpi_bor=39
      integer, parameter :: mpi_lxor=40, mpi_bxor=41, mpi_minloc=42
      integer, parameter :: mpi_maxloc=43, mpi_replace=44
      integer, parameter :: mpi_request_null=45
      integer, parameter :: mpi_group_null=46, mpi_group_empty=47
      integer, parameter :: mpi_info_null=48
      integer, parameter :: mpi_errors_are_fatal=49
      integer, parameter :: mpi_errors_return=50
      integer, parameter :: mpi_win_null=51
      integer, parameter :: mpi_file_null=52
      integer :: mpi_status_ignore(6), mpi_statuses_ignore(6, 1)
      common /mpi_ignored/ mpi_status_ignore, mpi_statuses_ignore
