// The files as Clang is to see them: with the fixes made so far, and without the syntax that would
// stop it. Every byte keeps its offset.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <set>

#include "checker/frontend/clang/dialect.h"
#include "checker/frontend/files_read.h"

namespace ferry::frontend {

// Stands in for `acc` in a shape or policy directive.
inline constexpr llvm::StringRef kAbandonedSentinel = "aCC";

// The line that holds `offset`, with those that it continues and that continue it.
llvm::StringRef continued_line(llvm::StringRef text, std::size_t offset);

class FileView : public llvm::vfs::ProxyFileSystem {
 public:
  FileView(const std::map<std::string, std::string>& edited_files, const std::set<Patch>& patches,
           FilesRead& files_read)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()),
        edited_files_(edited_files),
        patches_(patches),
        files_read_(files_read) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;

  // Those that it has taken out of data clauses.
  const std::vector<ir::Invocation>& invocations() const { return invocations_; }

 private:
  const std::string* edited_text(const std::string& path) const;

  const std::map<std::string, std::string>& edited_files_;
  const std::set<Patch>& patches_;
  FilesRead& files_read_;
  std::vector<ir::Invocation> invocations_;
};

}  // namespace ferry::frontend
