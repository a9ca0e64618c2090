// Libraries that scientific codes call, and that are known to map nothing. A program that uses one
// can be checked without its headers.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace ferry::frontend {

bool is_third_party_header(llvm::StringRef header);
bool is_third_party_name(llvm::StringRef name);

// Such as "float x, y". Empty for a name that is no struct.
std::string members_of_third_party_type(llvm::StringRef name);

bool writes_out_its_arrays(llvm::StringRef function);

// Of a function that reads from a file into its last argument.
enum class Filling : std::uint8_t { kNothing, kSomeElements, kFromFirstElement };
Filling filling_by(llvm::StringRef function);

}  // namespace ferry::frontend
