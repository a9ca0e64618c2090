#include "checker/frontend/cache.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>

#include <fstream>

#include "checker/project/fortran_sources.h"
#include "checker/work/bytes.h"

namespace ferry::frontend {
namespace {

namespace fs = std::filesystem;

using Modules = std::map<std::string, std::string>;  // files' texts, by their names

Modules modules_in(const fs::path& folder) {
  Modules modules;
  std::error_code has_none;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, has_none)) {
    if (entry.is_regular_file())
      modules[entry.path().filename()] = project::read_file(entry.path());
  }
  return modules;
}

std::uint64_t current_digest(const std::string& path, const Options& options) {
  if (!options.edited_files.empty()) {
    const auto edited = options.edited_files.find(project::canonical_path(path));
    if (edited != options.edited_files.end()) return digest_of(edited->second);
  }
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  return buffer ? digest_of((*buffer)->getBuffer()) : kAbsent;
}

}  // namespace

FilesRead fortran_inputs(const project::Source& source, const ir::Unit& unit,
                         const Options& options) {
  FilesRead files;
  if (!options.store.is_open()) return files;
  // Flang does not say which files it looked for in vain, so those come from the text.
  for (const fs::path& file : project::outline_of(source).files)
    files[file] = current_digest(file, options);
  for (const auto& [id, path] : unit.files) {
    if (!llvm::is_contained(source.needs, path)) files[path] = current_digest(path, options);
  }
  return files;
}

Cache::Cache(const Options& options) : options_(options) {
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    environment_ += llvm::sys::Process::GetEnv(variable).value_or("") + '\n';
}

std::string Cache::key_of(const project::Source& source) {
  std::string key = environment_ + project::identity(source);
  for (const std::string& path : source.needs) {
    const fs::path folder = module_dir(path, source.model, options_);
    const auto [known, is_new] = digests_.try_emplace(folder);
    if (is_new) known->second = digest_of(work::to_bytes(modules_in(folder)));
    key += ' ' + std::to_string(known->second);
  }
  return key;
}

bool Cache::is_unchanged(const std::string& path, std::uint64_t digest) {
  if (digest == kAbsent || digest == kUnopened)
    return llvm::sys::fs::exists(path) == (digest == kUnopened);
  const auto [known, is_new] = digests_.try_emplace(path, kAbsent);
  if (is_new) known->second = current_digest(path, options_);
  return known->second == digest;
}

std::optional<ir::Unit> Cache::find(const project::Source& source) {
  if (!options_.store.is_open()) return std::nullopt;
  const std::optional<std::string> entry = options_.store.find(key_of(source));
  if (!entry) return std::nullopt;
  FilesRead files;
  Modules modules;
  std::string unit;
  work::from_bytes(*entry, files, modules, unit);
  if (!llvm::all_of(files, [&](const auto& file) { return is_unchanged(file.first, file.second); }))
    return std::nullopt;
  const fs::path folder = output_dir(source, options_);
  for (const auto& [name, text] : modules) {
    fs::create_directories(folder);
    if (!(std::ofstream(folder / name) << text << std::flush)) return std::nullopt;
  }
  return ir::deserialize(unit);
}

void Cache::keep(const project::Source& source, const FilesRead& files, const std::string& unit) {
  if (!options_.store.is_open() || files.empty()) return;
  const Modules modules =
      source.language == ir::Language::kC ? Modules() : modules_in(output_dir(source, options_));
  options_.store.keep(key_of(source), work::to_bytes(files, modules, unit));
}

}  // namespace ferry::frontend
