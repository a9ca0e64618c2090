/* libgomp's functions for each model. A Fortran module cannot compile them into its user, as
 * ferry.h does, so both sets are built here. */
#pragma once

#include <ferry/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

const ferry_runtime_* openacc_runtime(void);
const ferry_runtime_* openmp_runtime(void);

#ifdef __cplusplus
}
#endif
