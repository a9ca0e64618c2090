// Keeps Flang from reading every module of a long chain for each source.
//
// A module's file has a line for each name that it passes on. If `c` uses `b`, which uses `a`, then
// c.mod has `use b,only:x` and b.mod has `use a,only:x`, and Flang follows all of them. So we make c.mod
// say `use a,only:x`, and show a source only the lines for names that are in its text. One more name
// stands for the rest. If the source's own module passes that on, we put the rest in its place.
#pragma once

#include <llvm/ADT/StringSet.h>

#include <filesystem>

namespace ferry::frontend::fortran {

// The file without the names that it passes on, which serves those who do not use it directly.
std::filesystem::path core_of(std::filesystem::path module_file);
void write_core(const std::filesystem::path& module_file);

// Returns false if the text may put a name together from parts.
bool collect_names(llvm::StringRef text, llvm::StringSet<>& names);

void write_excerpt(const std::filesystem::path& module_file, const llvm::StringSet<>& names,
                   const std::filesystem::path& excerpt);

// Rewrites a file that Flang has made. `imports` has the whole files and the cores of the modules that
// it used, and `names` are those in its source.
void complete(const std::filesystem::path& module_file, const std::filesystem::path& imports,
              const llvm::StringSet<>& names);

}  // namespace ferry::frontend::fortran
