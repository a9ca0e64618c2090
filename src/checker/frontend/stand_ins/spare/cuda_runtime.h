/* The types of CUDA's runtime that code looks inside, for the checker alone. Its other names are
 * declared when a file turns out to use them. */
#ifndef FERRY_STAND_IN_CUDA_RUNTIME_H
#define FERRY_STAND_IN_CUDA_RUNTIME_H

#include <stddef.h>
#include <stdlib.h>

#define __host__
#define __device__

#ifdef __cplusplus
extern "C" {
#endif

typedef int cudaError_t;
enum { cudaSuccess };
typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;

struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem, sharedMemPerBlock, totalConstMem;
  int major, minor, multiProcessorCount, warpSize, maxThreadsPerBlock, regsPerBlock, clockRate;
  int maxThreadsDim[3], maxGridSize[3], maxThreadsPerMultiProcessor, memoryClockRate;
  int memoryBusWidth, l2CacheSize, unifiedAddressing, managedMemory, pciBusID, pciDeviceID;
};

const char* cudaGetErrorString(cudaError_t);

#ifdef __cplusplus
}
#endif
#endif
