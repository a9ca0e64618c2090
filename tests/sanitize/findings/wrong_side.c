// RUN: %{both omp} && %{both clang}
#include <omp.h>
#include <stdlib.h>

int main(void) {
  int* on_host = calloc(4, sizeof *on_host);
  int* on_device = omp_target_alloc(4 * sizeof *on_device, 0);
#ifdef WRONG
  int* target = on_host;
#else
  int* target = on_device;
#endif
#pragma omp target is_device_ptr(target)
  {
    // CHECK: :[[@LINE+1]]:{{.*}} error: the device writes '{{on_host|target}}[2]' in host memory, which is not mapped [host-pointer-on-device]
    target[2] = 5;
  }
#ifdef WRONG
  // CHECK: :[[@LINE+1]]:{{.*}} error: the host reads 'on_device[2]', which is device memory [device-pointer-on-host]
  on_host[2] = on_device[2];
#else
  omp_target_memcpy(on_host, on_device, 4 * sizeof(int), 0, 0, omp_get_initial_device(), 0);
#endif
  omp_target_free(on_device, 0);
  const int status = on_host[2] == 5 ? 0 : 3;
  free(on_host);
  return status;
}
