#include "checker/frontend/flang/libraries.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace ferry::frontend::fortran {

using llvm::Regex;
using llvm::StringRef;

bool can_do_without(StringRef name) {
  static const Regex pattern(
      "^(p?netcdf(4_f03|_f03)?|typesizes|hdf5|h5lt|adios2|nvtx|roctx|hipfort(_[a-z_]+)?"
      "|cu(dafor|blas(_v2)?|fft|rand|solverdn|sparse|decomp)|decomp_2d(_[a-z]+)?|fftw3"
      "|(p?netcdf|fftw3)\\.(inc|f|f03))$");
  return pattern.match(name);
}

bool is_of_absent_library(StringRef name) {
  static const Regex pattern(
      "^(nf90|nf_|nfmpi_|h5[a-z0-9_]+_f$|h5kind_to_type$|h5[a-z]_|(hid|hs?size|haddr|size)_t$|"
      "adios2_|cuda[_a-z]"
      "|c_dev(ptr|loc)$|cu(blas|fft|rand|solver|sparse|decomp)|nvtx|roctx|hip[a-z]+$|hipfft_"
      "|[sd]?fftwf?_|c_fftw_|decomp_(2d|info)|transpose_[xyz]_to_[xyz]$|mpi_|acc_)");
  return pattern.match(name);
}

bool only_reads_arrays(StringRef routine) {
  static const Regex pattern("^(decomp_2d_write|adios2_put|nf[a-z0-9]*_(put|def)_|h5[a-z]write)");
  return pattern.match(routine);
}

std::optional<FileTransfer> file_transfer(StringRef routine) {
  static const Regex netcdf("^nf(90|90mpi|mpi)?_(put|get)_var");
  if (routine == "h5dwrite_f" || routine == "h5dread_f")
    return FileTransfer{routine == "h5dread_f", 2, "buf"};
  if (routine.starts_with("h5ltmake_dataset"))
    return FileTransfer{false, routine == "h5ltmake_dataset_f" ? 5 : 4, "buf"};
  if (routine.starts_with("h5ltread_dataset"))
    return FileTransfer{true, routine == "h5ltread_dataset_f" ? 3 : 2, "buf"};
  if (!routine.starts_with("nf") || !netcdf.match(routine)) return std::nullopt;
  if (!routine.starts_with("nf90")) return FileTransfer{routine.contains("_get_")};
  return FileTransfer{routine.contains("_get_"), 2, "values", true};
}

}  // namespace ferry::frontend::fortran
