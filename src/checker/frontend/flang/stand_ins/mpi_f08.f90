! Module mpi_f08, for the checker alone. The handles' values mean nothing.
module mpi_f08
  implicit none
  private :: same_comm, same_request, different_comm, different_request
  include 'mpi_common.h'

  type mpi_comm
    integer :: mpi_val
  end type
  type(mpi_comm), parameter :: mpi_comm_null = mpi_comm(1), mpi_comm_world = mpi_comm(2), &
    mpi_comm_self = mpi_comm(3)

  type mpi_datatype
    integer :: mpi_val
  end type
  type(mpi_datatype), parameter :: mpi_datatype_null = mpi_datatype(4), &
    mpi_byte = mpi_datatype(5), mpi_packed = mpi_datatype(6), mpi_character = mpi_datatype(7), &
    mpi_logical = mpi_datatype(8), mpi_integer = mpi_datatype(9), &
    mpi_integer1 = mpi_datatype(10), mpi_integer2 = mpi_datatype(11), &
    mpi_integer4 = mpi_datatype(12), mpi_integer8 = mpi_datatype(13), &
    mpi_real = mpi_datatype(14), mpi_real4 = mpi_datatype(15), mpi_real8 = mpi_datatype(16), &
    mpi_real16 = mpi_datatype(17), mpi_double_precision = mpi_datatype(18), &
    mpi_complex = mpi_datatype(19), mpi_complex8 = mpi_datatype(20), &
    mpi_complex16 = mpi_datatype(21), mpi_double_complex = mpi_datatype(22), &
    mpi_2integer = mpi_datatype(23), mpi_2real = mpi_datatype(24), &
    mpi_2double_precision = mpi_datatype(25), mpi_double = mpi_datatype(26), &
    mpi_float = mpi_datatype(27), mpi_int = mpi_datatype(28), mpi_aint = mpi_datatype(29), &
    mpi_offset = mpi_datatype(30)

  type mpi_op
    integer :: mpi_val
  end type
  type(mpi_op), parameter :: mpi_op_null = mpi_op(31), mpi_max = mpi_op(32), &
    mpi_min = mpi_op(33), mpi_sum = mpi_op(34), mpi_prod = mpi_op(35), mpi_land = mpi_op(36), &
    mpi_band = mpi_op(37), mpi_lor = mpi_op(38), mpi_bor = mpi_op(39), mpi_lxor = mpi_op(40), &
    mpi_bxor = mpi_op(41), mpi_minloc = mpi_op(42), mpi_maxloc = mpi_op(43), &
    mpi_replace = mpi_op(44)

  type mpi_request
    integer :: mpi_val
  end type
  type(mpi_request), parameter :: mpi_request_null = mpi_request(45)

  type mpi_group
    integer :: mpi_val
  end type
  type(mpi_group), parameter :: mpi_group_null = mpi_group(46), mpi_group_empty = mpi_group(47)

  type mpi_info
    integer :: mpi_val
  end type
  type(mpi_info), parameter :: mpi_info_null = mpi_info(48)

  type mpi_errhandler
    integer :: mpi_val
  end type
  type(mpi_errhandler), parameter :: mpi_errors_are_fatal = mpi_errhandler(49), &
    mpi_errors_return = mpi_errhandler(50)

  type mpi_win
    integer :: mpi_val
  end type
  type(mpi_win), parameter :: mpi_win_null = mpi_win(51)

  type mpi_file
    integer :: mpi_val
  end type
  type(mpi_file), parameter :: mpi_file_null = mpi_file(52)

  type mpi_status
    integer :: mpi_source, mpi_tag, mpi_error
  end type
  type(mpi_status) :: mpi_status_ignore, mpi_statuses_ignore(1)

  interface operator(==)
    pure logical function same_comm(left, right)
      import
      type(mpi_comm), intent(in) :: left, right
    end function
    pure logical function same_request(left, right)
      import
      type(mpi_request), intent(in) :: left, right
    end function
  end interface
  interface operator(/=)
    pure logical function different_comm(left, right)
      import
      type(mpi_comm), intent(in) :: left, right
    end function
    pure logical function different_request(left, right)
      import
      type(mpi_request), intent(in) :: left, right
    end function
  end interface
end module
