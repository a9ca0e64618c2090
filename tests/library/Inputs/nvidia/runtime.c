/* With MANAGED the device shares the pool, and nothing else. Without, the pool is only pinned. */
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "openacc.h"

enum { AREA = 1 << 20, MOST_ENTRIES = 64 };

static char device_memory[AREA];
static size_t device_used;
static char* pool;
static size_t pool_used;
static struct {
  char* host;
  char* device;
  size_t bytes;
} entry[MOST_ENTRIES];
static int entries;

/* The driver's memory is no mapping of the program's. */
void* pool_malloc(size_t bytes) {
  if (!pool) {
    pool = (char*)syscall(SYS_mmap, NULL, AREA, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                          -1, 0);
  }
  pool_used += (bytes + 255) / 256 * 256;
  return pool + AREA - pool_used;
}

void* acc_deviceptr(void* host) {
#ifdef MANAGED
  if (pool && (size_t)((char*)host - pool) < AREA) return host;
#endif
  for (int i = 0; i < entries; i++) {
    const size_t offset = (char*)host - entry[i].host;
    if (offset < entry[i].bytes) return entry[i].device + offset;
  }
  return NULL;
}

void acc_map_data(void* host, void* device, size_t bytes) {
  entry[entries].host = host;
  entry[entries].device = device;
  entry[entries++].bytes = bytes;
}

void acc_unmap_data(void* host) {
  for (int i = 0; i < entries; i++) {
    if (entry[i].host == host) entry[i].bytes = 0;
  }
}

void* acc_malloc(size_t bytes) {
  device_used += bytes;
  return device_memory + device_used - bytes;
}

void acc_memcpy_to_device(void* device, void* host, size_t bytes) {
  memcpy(device, host, bytes);
}

void acc_memcpy_from_device(void* host, void* device, size_t bytes) {
  memcpy(host, device, bytes);
}

/* NOLINTBEGIN(misc-unused-parameters): these have nothing to do. */
/* clang-format off */
void acc_memcpy_to_device_async(void* device, void* host, size_t bytes, long queue) { memcpy(device, host, bytes); }
acc_device_t acc_get_device_type(void) { return acc_device_nvidia; }
int acc_get_device_num(acc_device_t type) { return 0; }
int acc_get_num_devices(acc_device_t type) { return 1; }
int acc_async_test(long queue) { return 1; }
void* acc_create(void* host, size_t bytes) { return acc_deviceptr(host); }
void acc_set_device_num(int number, acc_device_t type) {}
void acc_wait(long queue) {}
void acc_wait_all(void) {}
void acc_free(void* device) {}
void acc_copyout(void* host, size_t bytes) {}
void acc_delete(void* host, size_t bytes) {}
void acc_attach(void** pointer) {}
void acc_detach(void** pointer) {}
void pool_free(void* block) {}
/* clang-format on */
/* NOLINTEND(misc-unused-parameters) */
