/* libferry's interface, for the checker alone. The real calls are macros; here they are functions. */
#ifndef FERRY_H
#define FERRY_H
#pragma clang system_header

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ferry_status {
  FERRY_OK,
  FERRY_ERROR_ARGUMENT,
  FERRY_ERROR_DEBUG_INFO,
  FERRY_ERROR_TYPE,
  FERRY_ERROR_NOT_MAPPED,
  FERRY_ERROR_PARTIALLY_PRESENT,
  FERRY_ERROR_DEVICE_MEMORY,
  FERRY_ERROR_HOST_MEMORY,
  FERRY_ERROR_DEVICE,
  FERRY_ERROR_ALLOCATOR
} ferry_status;

typedef void (*ferry_error_handler)(ferry_status, const char*, void*);

ferry_status ferry_copyin(const volatile void*);
ferry_status ferry_copyout(const volatile void*);
ferry_status ferry_delete(const volatile void*);
ferry_status ferry_update_device(const volatile void*, ...);
ferry_status ferry_update_host(const volatile void*, ...);
ferry_status ferry_print_unfollowed(const volatile void*, FILE*);
void ferry_set_error_handler(ferry_error_handler, void*);

#ifdef __cplusplus
}
#endif
#endif
