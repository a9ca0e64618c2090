#include "checker/frontend/flang/libraries.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace ferry::frontend::fortran {

using llvm::Regex;
using llvm::StringRef;

bool can_do_without(StringRef module) {
  return llvm::is_contained({"netcdf", "pnetcdf", "hdf5", "h5lt", "cudafor", "cublas", "cublas_v2",
                             "cufft", "curand", "cusolverdn", "cusparse", "nvtx"},
                            module);
}

bool is_of_absent_library(StringRef name) {
  static const Regex pattern(
      "^(nf90|nf_|nfmpi_|h5[a-z0-9_]+_f$|h5t_|cuda[a-z]|cu(blas|fft|rand|solver|sparse)|nvtx"
      "|mpi_|acc_)");
  return pattern.match(name);
}

std::optional<StringRef> stand_in_for(StringRef name, bool is_type) {
  const bool is_handle = is_of_absent_library(name) || name == "c_devptr";
  if (is_type) return is_handle ? std::optional("integer(8)") : std::nullopt;
  const bool is_kind = llvm::is_contained(
      {"hid_t", "hsize_t", "hssize_t", "haddr_t", "size_t", "cuda_stream_kind", "cuda_count_kind"},
      name);
  return is_kind ? std::optional("8") : std::nullopt;
}

std::optional<FileTransfer> file_transfer(StringRef routine) {
  static const Regex netcdf("^nf(90|90mpi|mpi)?_(put|get)_var");
  if (routine == "h5dwrite_f" || routine == "h5dread_f")
    return FileTransfer{routine == "h5dread_f"};
  if (!routine.starts_with("nf") || !netcdf.match(routine)) return std::nullopt;
  return FileTransfer{routine.contains("_get_"), !routine.starts_with("nf90")};
}

}  // namespace ferry::frontend::fortran
