// Libraries whose modules are seldom at hand. Their names are numbers, handles, and routines that
// map nothing, so a source can be checked without them. All names are in lower case.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace ferry::frontend::fortran {

// Of a module, or of a file for `include`.
bool can_do_without(llvm::StringRef name);

// Also holds for a vendor's additions to MPI and OpenACC, which the stand-ins lack.
bool is_of_absent_library(llvm::StringRef name);

// Whether one of their routines leaves its arrays as they are, as one that writes a file does.
bool only_reads_arrays(llvm::StringRef routine);

// A routine that writes an array to a file, or reads one.
struct FileTransfer {
  bool fills_array = false;
  std::optional<std::size_t> position;  // of the array; otherwise it is last
  llvm::StringRef keyword;
  bool is_netcdf90 = false;  // it starts at the first element, and moves all unless told otherwise
};
std::optional<FileTransfer> file_transfer(llvm::StringRef routine);

}  // namespace ferry::frontend::fortran
