! What all of MPI's interfaces share, for the checker alone. It is valid in free and in fixed form.
      integer, parameter :: mpi_success=0, mpi_any_source=-1
      integer, parameter :: mpi_any_tag=-1, mpi_proc_null=-2
      integer, parameter :: mpi_root=-4, mpi_undefined=-32766
      integer, parameter :: mpi_source=1, mpi_tag=2, mpi_error=3
      integer, parameter :: mpi_status_size=6, mpi_address_kind=8
      integer, parameter :: mpi_offset_kind=8, mpi_count_kind=8
      integer, parameter :: mpi_integer_kind=4
      integer, parameter :: mpi_max_processor_name=255
      integer, parameter :: mpi_max_error_string=255
      integer, parameter :: mpi_max_library_version_string=255
      integer, parameter :: mpi_version=3, mpi_subversion=1
      integer, parameter :: mpi_thread_single=0, mpi_thread_funneled=1
      integer, parameter :: mpi_thread_serialized=2
      integer, parameter :: mpi_thread_multiple=3, mpi_order_c=0
      integer, parameter :: mpi_order_fortran=1, mpi_comm_type_shared=0
      integer, parameter :: mpi_mode_create=1, mpi_mode_rdonly=2
      integer, parameter :: mpi_mode_wronly=4, mpi_mode_rdwr=8
      integer, parameter :: mpi_mode_append=128, mpi_seek_set=600
      integer, parameter :: mpi_lock_exclusive=1, mpi_lock_shared=2
      integer, parameter :: mpi_err_other=16

      integer :: mpi_in_place, mpi_bottom
      common /mpi_markers/ mpi_in_place, mpi_bottom

      double precision, external :: mpi_wtime, mpi_wtick
      external mpi_init, mpi_init_thread, mpi_initialized
      external mpi_query_thread, mpi_finalize, mpi_finalized, mpi_abort
      external mpi_barrier, mpi_comm_rank, mpi_comm_size, mpi_comm_dup
      external mpi_comm_split, mpi_comm_split_type, mpi_comm_create
      external mpi_comm_group, mpi_comm_free, mpi_comm_set_errhandler
      external mpi_group_incl, mpi_group_free, mpi_cart_create
      external mpi_cart_coords, mpi_cart_get, mpi_cart_rank
      external mpi_cart_shift, mpi_cart_sub, mpi_dims_create, mpi_send
      external mpi_ssend, mpi_isend, mpi_issend, mpi_recv, mpi_irecv
      external mpi_sendrecv, mpi_sendrecv_replace, mpi_send_init
      external mpi_recv_init, mpi_start, mpi_startall, mpi_probe
      external mpi_iprobe, mpi_get_count, mpi_wait, mpi_waitall
      external mpi_waitany, mpi_waitsome, mpi_test, mpi_testall
      external mpi_testany, mpi_request_free, mpi_bcast, mpi_ibcast
      external mpi_reduce, mpi_allreduce, mpi_iallreduce, mpi_scan
      external mpi_exscan, mpi_reduce_scatter, mpi_gather, mpi_gatherv
      external mpi_allgather, mpi_allgatherv, mpi_scatter, mpi_scatterv
      external mpi_alltoall, mpi_alltoallv, mpi_alltoallw, mpi_pack
      external mpi_unpack, mpi_type_contiguous, mpi_type_vector
      external mpi_type_indexed, mpi_type_create_struct
      external mpi_type_create_subarray, mpi_type_create_resized
      external mpi_type_commit, mpi_type_free, mpi_type_size
      external mpi_get_address, mpi_get_processor_name
      external mpi_error_string, mpi_op_create, mpi_info_create
      external mpi_info_set, mpi_info_free, mpi_file_open
      external mpi_file_close, mpi_file_set_view, mpi_file_read
      external mpi_file_read_all, mpi_file_write, mpi_file_write_all
      external mpi_file_write_at, mpi_file_write_at_all, mpi_win_create
      external mpi_win_fence, mpi_win_free, mpi_put, mpi_get
