#include "checker/frontend/clang/third_party.h"

#include <llvm/Support/Regex.h>

namespace ferry::frontend {

bool is_third_party_header(llvm::StringRef header) {
  static const llvm::Regex pattern(
      R"(^(cuda|cuda_profiler_api|cudaProfiler|cuComplex|vector_types|cublas(_v2)?|cufft|curand|cusparse)"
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
  return pattern.match(name) || !members_of_third_party_type(name).empty();
}

std::string members_of_third_party_type(llvm::StringRef name) {
  static const llvm::Regex complex("^(cu|hip)(fft)?(Double|Float)?Complex$");
  static const llvm::Regex vector("^(int|float|double)[234]$");
  if (complex.match(name)) return name.contains("Double") ? "double x, y" : "float x, y";
  if (!vector.match(name)) return {};
  const llvm::StringRef members = "x,y,z,w";
  return (name.drop_back() + " " + members.take_front(2 * (name.back() - '0') - 1)).str();
}

bool writes_out_its_arrays(llvm::StringRef function) {
  static const llvm::Regex pattern("^(nc|ncmpi)_i?put_var|^H5[DA]write$");
  return pattern.match(function);
}

Filling filling_by(llvm::StringRef function) {
  static const llvm::Regex netcdf("^(nc|ncmpi)_get_var[1asm]?_");
  if (netcdf.match(function)) return Filling::kFromFirstElement;
  const bool is_hdf5 = function == "H5Dread" || function.starts_with("H5LTread_dataset");
  return is_hdf5 ? Filling::kSomeElements : Filling::kNothing;
}

}  // namespace ferry::frontend
