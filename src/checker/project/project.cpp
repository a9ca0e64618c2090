#include "checker/project/project.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MemoryBuffer.h>

#include <filesystem>
#include <map>
#include <set>
#include <stdexcept>

#include "checker/project/build_files.h"
#include "checker/project/compile_commands.h"
#include "checker/project/fortran_flags.h"
#include "checker/project/fortran_sources.h"
#include "checker/project/headers.h"
#include "checker/project/models.h"
#include "checker/project/tree.h"

namespace ferry::project {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

bool has_extension(const fs::path& path, std::initializer_list<StringRef> extensions) {
  return llvm::is_contained(extensions, path.extension().string());
}

bool is_cxx_source(const fs::path& path) {
  return has_extension(path, {".cpp", ".cc", ".cxx", ".c++", ".C"});
}

bool is_source(const fs::path& path) {
  return is_cxx_source(path) || has_extension(path, {".c"}) || is_fortran_source(path);
}

bool is_cxx_header(const fs::path& path) {
  return has_extension(path, {".hpp", ".hh", ".hxx"});
}

std::vector<std::string> files_at(const fs::path& path) {
  if (!fs::exists(path))
    throw std::runtime_error(fmt::format("there is no file or folder '{}'", path.string()));
  if (!fs::is_directory(path)) {
    if (!is_source(path) && !is_cxx_header(path) && !has_extension(path, {".h"}))
      throw std::runtime_error(fmt::format("'{}' is not a C, C++ or Fortran file", path.string()));
    return {canonical_path(path)};
  }
  std::vector<std::string> files;
  for (const fs::path& file : files_below(path)) {
    if (is_source(file)) files.push_back(canonical_path(file));
  }
  return files;
}

// What one checkout can tell of how its files are built.
class Checkout {
 public:
  Checkout(const fs::path& root, const Request& request)
      : request_(request), headers_(root), build_files_(root) {
    const fs::path build =
        request.build_dir.empty() ? find_compile_commands(root) : fs::path(request.build_dir);
    if (!build.empty()) commands = read_compile_commands(build);
  }

  Source describe(const std::string& file) {
    const bool has_command = commands.contains(file);
    Flags command = has_command ? commands[file] : Flags();
    Source source{file};
    if (is_fortran_source(file)) {
      source.flags = fortran_flags(command);
      llvm::append_range(source.flags, fortran_flags(request_.flags));
      source.language = fortran_form(source);
    } else {
      source.is_cxx = is_cxx_source(file) || is_cxx_header(file) || compiles_cxx(command) ||
                      llvm::is_contained(request_.flags, "-xc++");
      source.flags = parsing_flags(command, source.is_cxx);
      llvm::append_range(source.flags, clang_flags(request_.flags, source.is_cxx));
    }
    headers_.add_folders(source);
    if (!has_command) build_files_.inform(source);
    llvm::append_range(command, request_.flags);
    if (const std::string flag = sharing_flag(command); !flag.empty())
      source.shared_memory_by = flag;
    return source;
  }

  std::map<std::string, Flags> commands;

 private:
  const Request& request_;
  HeaderFinder headers_;
  BuildFiles build_files_;
};

}  // namespace

std::string canonical_path(const std::string& path) {
  return fs::weakly_canonical(fs::absolute(path));
}

std::string read_file(const std::string& path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    throw std::runtime_error(
        fmt::format("cannot read '{}': {}", path, buffer.getError().message()));
  return (*buffer)->getBuffer().str();
}

std::vector<std::string> include_dirs(const Source& source) {
  std::vector<std::string> folders;
  for (StringRef flag : source.flags) {
    if (flag.consume_front("-I") || flag.consume_front("-iquote") || flag.consume_front("-isystem"))
      folders.push_back(flag.str());
  }
  return folders;
}

std::string identity(const Source& source) {
  std::string text =
      fmt::format("{}\n{}\n{}\n{} {}", source.path, fmt::join(source.flags, "\n"),
                  fmt::join(source.needs, "\n"), source.is_cxx, static_cast<int>(source.model));
  for (const auto& [name, macro] : source.spare_macros)
    text += fmt::format("\n{}={} {}", name, macro.value, macro.file);
  return text;
}

std::vector<Source> find_sources(const Request& request) {
  const bool takes_build = request.paths.empty() && !request.build_dir.empty();
  std::map<fs::path, Checkout> checkouts;
  std::map<std::string, Source> found;
  for (const std::string& path : request.paths.empty() ? Flags{"."} : request.paths) {
    std::vector<std::string> files = takes_build ? Flags() : files_at(path);
    const fs::path root = project_root(takes_build ? request.build_dir : path);
    Checkout& checkout = checkouts.try_emplace(root, root, request).first->second;
    if (takes_build)
      llvm::copy_if(llvm::make_first_range(checkout.commands), std::back_inserter(files),
                    is_source);
    for (const std::string& file : files) found.emplace(file, checkout.describe(file));
  }
  if (found.empty()) throw std::runtime_error("there are no C, C++ or Fortran files to check");
  const auto sources = llvm::make_second_range(found);
  return with_models(in_module_order({sources.begin(), sources.end()}));
}

}  // namespace ferry::project
