! libferry for Fortran: deep-copies a derived type, with all that it reaches, in one call.
!
! The module holds only interfaces. If the installed ferry.mod does not suit your compiler's
! version, compile this file with it; there is nothing more to link.
!
! A failure prints its cause and ends the program. With `stat`, it returns one of the values below
! instead, and the text in `errmsg`. `members` lists components, as in 'cell%state, time'.
module ferry
  implicit none

  integer, parameter :: ferry_ok = 0
  integer, parameter :: ferry_error_argument = 1
  integer, parameter :: ferry_error_debug_info = 2
  integer, parameter :: ferry_error_type = 3
  integer, parameter :: ferry_error_not_mapped = 4
  integer, parameter :: ferry_error_partially_present = 5
  integer, parameter :: ferry_error_device_memory = 6
  integer, parameter :: ferry_error_host_memory = 7
  integer, parameter :: ferry_error_device = 8
  integer, parameter :: ferry_error_allocator = 9

  ! Each is spelled out: through an abstract interface, gfortran 12 passes some calls no type.
  interface
    subroutine ferry_copyin(root, stat, errmsg)
      class(*), dimension(..), target :: root
      integer(selected_int_kind(9)), optional, intent(out) :: stat
      character(*), optional, intent(inout) :: errmsg
    end subroutine

    subroutine ferry_copyout(root, stat, errmsg)
      class(*), dimension(..), target :: root
      integer(selected_int_kind(9)), optional, intent(out) :: stat
      character(*), optional, intent(inout) :: errmsg
    end subroutine

    subroutine ferry_delete(root, stat, errmsg)
      class(*), dimension(..), target :: root
      integer(selected_int_kind(9)), optional, intent(out) :: stat
      character(*), optional, intent(inout) :: errmsg
    end subroutine

    subroutine ferry_update_device(root, members, stat, errmsg)
      class(*), dimension(..), target :: root
      character(*), optional, intent(in) :: members
      integer(selected_int_kind(9)), optional, intent(out) :: stat
      character(*), optional, intent(inout) :: errmsg
    end subroutine

    subroutine ferry_update_host(root, members, stat, errmsg)
      class(*), dimension(..), target :: root
      character(*), optional, intent(in) :: members
      integer(selected_int_kind(9)), optional, intent(out) :: stat
      character(*), optional, intent(inout) :: errmsg
    end subroutine

    subroutine ferry_print_unfollowed(root, stat, errmsg)
      class(*), dimension(..), target :: root
      integer(selected_int_kind(9)), optional, intent(out) :: stat
      character(*), optional, intent(inout) :: errmsg
    end subroutine
  end interface
end module
