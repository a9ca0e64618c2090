#include <ferry/openmp.h>

#include "runtimes.h"

const ferry_runtime_* openmp_runtime(void) {
  return FERRY_RUNTIME_;
}
