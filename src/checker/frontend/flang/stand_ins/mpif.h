! MPI's handles as integers, for the checker alone.
! A basic datatype's is 1000 times its size, plus a serial number.
      include 'mpi_common.h'
      integer, parameter :: mpi_comm_null=1, mpi_comm_world=2
      integer, parameter :: mpi_comm_self=3
      integer, parameter :: mpi_datatype_null=4, mpi_byte=1005
      integer, parameter :: mpi_packed=1006, mpi_character=1007
      integer, parameter :: mpi_logical=4008, mpi_integer=4009
      integer, parameter :: mpi_integer1=1010, mpi_integer2=2011
      integer, parameter :: mpi_integer4=4012, mpi_integer8=8013
      integer, parameter :: mpi_real=4014, mpi_real4=4015
      integer, parameter :: mpi_real8=8016
      integer, parameter :: mpi_real16=17, mpi_double_precision=8018
      integer, parameter :: mpi_complex=8019, mpi_complex8=8020
      integer, parameter :: mpi_complex16=16021
      integer, parameter :: mpi_double_complex=16022
      integer, parameter :: mpi_2integer=23, mpi_2real=24
      integer, parameter :: mpi_2double_precision=25, mpi_double=8026
      integer, parameter :: mpi_float=4027, mpi_int=4028, mpi_aint=29
      integer, parameter :: mpi_offset=30, mpi_char=1053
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
