// Libraries whose modules are seldom at hand. Their names are numbers, handles, and routines that
// map nothing, so a source can be checked without them. All names are in lower case.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace ferry::frontend::fortran {

bool can_do_without(llvm::StringRef module);

// Also holds for a vendor's additions to MPI and OpenACC, which the stand-ins lack.
bool is_of_absent_library(llvm::StringRef name);

// What serves in a declaration for one of their kinds or types, if the name is one.
std::optional<llvm::StringRef> stand_in_for(llvm::StringRef name, bool is_type);

// A routine that writes an array to a file, or reads one.
struct FileTransfer {
  bool fills_array = false;
  bool array_is_last = false;  // or else it is the third argument
};
std::optional<FileTransfer> file_transfer(llvm::StringRef routine);

}  // namespace ferry::frontend::fortran
