/* A mock of NVIDIA's OpenACC runtime, whose routines take a queue as a long. It is not the real one. */
#pragma once
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTNEXTLINE(readability-identifier-naming): OpenACC's name. */
typedef enum { acc_device_host = 2, acc_device_nvidia = 4 } acc_device_t;

acc_device_t acc_get_device_type(void);
int acc_get_device_num(acc_device_t type);
int acc_get_num_devices(acc_device_t type);
void acc_set_device_num(int number, acc_device_t type);
int acc_async_test(long queue);
void acc_wait(long queue);
void acc_wait_all(void);
void* acc_malloc(size_t bytes);
void acc_free(void* device);
void* acc_deviceptr(void* host);
void* acc_create(void* host, size_t bytes);
void acc_copyout(void* host, size_t bytes);
void acc_delete(void* host, size_t bytes);
void acc_map_data(void* host, void* device, size_t bytes);
void acc_unmap_data(void* host);
void acc_attach(void** pointer);
void acc_detach(void** pointer);
void acc_memcpy_to_device(void* device, void* host, size_t bytes);
void acc_memcpy_from_device(void* host, void* device, size_t bytes);
void acc_memcpy_to_device_async(void* device, void* host, size_t bytes, long queue);

/* The managed and pinned modes replace the program's calls of malloc and free. */
void* pool_malloc(size_t bytes);
void pool_free(void* block);

#ifdef __cplusplus
}
#endif
