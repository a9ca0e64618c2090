#include <ferry/openacc.h>

#include "runtimes.h"

const ferry_runtime_* openacc_runtime(void) {
  return FERRY_RUNTIME_;
}
