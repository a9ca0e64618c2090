#include "checker/frontend/clang/third_party.h"

#include <llvm/Support/Regex.h>

namespace ferry::frontend {

bool is_third_party_header(llvm::StringRef header) {
  static const llvm::Regex pattern(
      R"(^(cuda|cuda_profiler_api|cudaProfiler|cublas(_v2)?|cufft|curand|cusparse)"
      R"(|cusparse_v2|cusolver(Dn|Sp)|nccl|nvml|(nvtx3/)?nvToolsExt|hip/hip_runtime(_api)?)"
      R"(|(roctracer/)?roctx|mpi-ext|p?netcdf(_par)?|hdf5(_hl)?|papi|fftw3|cblas|lapacke)"
      R"(|gsl/gsl_[a-z_]+)\.h$)");
  return pattern.match(header);
}

bool is_third_party_name(llvm::StringRef name) {
  static const llvm::Regex pattern(
      "^((cuda|cublas|cufft|curand|cusparse|cusolver|nccl|nvml|nvtx|hip|roctx|Cblas|H5)[A-Z]"
      "|cu(Init|Ctx|Device|Stream|Event|Mem|Module|Func|Param|Launch|Profiler)"
      "|CU(result|device|context|stream|event|module|function|_)"
      "|(MPIX?|CUDA|CUBLAS|CUFFT|CURAND|CUSPARSE|CUSOLVER|NVML|NVTX|ncmpi|nc|NC|PAPI|fftwf?|FFTW"
      "|cblas|LAPACKE?|gsl|GSL)_|(hid|herr|hsize)_t$)");
  return pattern.match(name);
}

}  // namespace ferry::frontend
