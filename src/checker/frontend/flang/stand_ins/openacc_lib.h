! The OpenACC 3.3 runtime interface, for the checker alone: Flang comes with none. It is valid in
! free and in fixed form. The data routines take any arguments, so they have no interfaces.
      integer, parameter :: openacc_version = 202211
      integer, parameter :: acc_device_kind = 4
      integer, parameter :: acc_device_property = 4
      integer, parameter :: acc_device_property_kind = 4
      integer, parameter :: acc_handle_kind = 4
      integer, parameter :: acc_device_current = -1
      integer, parameter :: acc_device_none = 0
      integer, parameter :: acc_device_default = 1
      integer, parameter :: acc_device_host = 2
      integer, parameter :: acc_device_not_host = 4
      integer, parameter :: acc_device_nvidia = 5
      integer, parameter :: acc_device_radeon = 8
      integer, parameter :: acc_property_memory = 1
      integer, parameter :: acc_property_free_memory = 2
      integer, parameter :: acc_property_shared_memory_support = 3
      integer, parameter :: acc_property_name = 65537
      integer, parameter :: acc_property_vendor = 65538
      integer, parameter :: acc_property_driver = 65539
      integer, parameter :: acc_async_noval = -1
      integer, parameter :: acc_async_sync = -2
      integer, parameter :: acc_async_default = -3

      integer, external :: acc_get_num_devices
      integer, external :: acc_get_device_type
      integer, external :: acc_get_device_num
      integer, external :: acc_get_default_async
      integer, external :: acc_wait_any
      integer, external :: acc_wait_any_device
      integer(8), external :: acc_get_property
      logical, external :: acc_on_device
      logical, external :: acc_is_present
      logical, external :: acc_async_test
      logical, external :: acc_async_test_device
      logical, external :: acc_async_test_all
      logical, external :: acc_async_test_all_device

      external acc_set_device_type, acc_set_device_num
      external acc_get_property_string, acc_init, acc_init_device
      external acc_shutdown, acc_shutdown_device, acc_set_default_async
      external acc_wait, acc_wait_device, acc_wait_async
      external acc_wait_device_async, acc_wait_all, acc_wait_all_device
      external acc_wait_all_async, acc_wait_all_device_async
      external acc_async_wait, acc_async_wait_all, acc_copyin
      external acc_copyin_async, acc_pcopyin, acc_present_or_copyin
      external acc_create, acc_create_async, acc_pcreate
      external acc_present_or_create, acc_copyout, acc_copyout_async
      external acc_copyout_finalize, acc_copyout_finalize_async
      external acc_delete, acc_delete_async, acc_delete_finalize
      external acc_delete_finalize_async, acc_update_device
      external acc_update_device_async, acc_update_self
      external acc_update_self_async, acc_attach, acc_attach_async
      external acc_detach, acc_detach_async, acc_detach_finalize
      external acc_detach_finalize_async, acc_free, acc_map_data
      external acc_unmap_data, acc_memcpy_to_device
      external acc_memcpy_to_device_async, acc_memcpy_from_device
      external acc_memcpy_from_device_async, acc_memcpy_device
      external acc_memcpy_device_async, acc_memcpy_d2d
      external acc_memcpy_d2d_async
