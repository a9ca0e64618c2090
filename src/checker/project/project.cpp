#include "checker/project/project.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/StringSaver.h>

#include <filesystem>
#include <map>
#include <set>
#include <stdexcept>

#include "checker/project/fortran_sources.h"
#include "checker/project/models.h"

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

void add_from_folder(const fs::path& folder, std::set<std::string>& files) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') || name == "CMakeFiles") continue;
    if (entry.is_directory() && !entry.is_symlink()) add_from_folder(entry.path(), files);
    if (entry.is_regular_file() && is_source(entry.path()))
      files.insert(canonical_path(entry.path()));
  }
}

void add_files(const fs::path& path, std::set<std::string>& files) {
  if (!fs::exists(path))
    throw std::runtime_error(fmt::format("there is no file or folder '{}'", path.string()));
  if (!fs::is_directory(path)) {
    if (!is_source(path) && !is_cxx_header(path) && !has_extension(path, {".h"})) {
      throw std::runtime_error(fmt::format("'{}' is not a C, C++ or Fortran file", path.string()));
    }
    files.insert(canonical_path(path));
    return;
  }
  add_from_folder(path, files);
}

// Keeps the flags that change what the source means, and drops those about making code from it.
std::vector<std::string> parsing_flags(const std::vector<std::string>& words) {
  std::vector<std::string> kept;
  for (std::size_t index = 1; index < words.size(); ++index) {
    const StringRef word = words[index];
    const auto takes_value = {"-I", "-D", "-U", "-isystem", "-iquote", "-idirafter", "-include"};
    const bool is_wanted =
        llvm::any_of(takes_value, [&](StringRef flag) { return word.starts_with(flag); });
    if (is_wanted || word.starts_with("-std=")) kept.push_back(word.str());
    if (llvm::is_contained(takes_value, word) && index + 1 < words.size())
      kept.push_back(words[++index]);
  }
  return kept;
}

std::vector<std::string> words_of(const llvm::json::Object& entry) {
  std::vector<std::string> words;
  if (const llvm::json::Array* arguments = entry.getArray("arguments")) {
    for (const llvm::json::Value& word : *arguments)
      words.emplace_back(word.getAsString().value_or(""));
    return words;
  }
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> split;
  llvm::cl::TokenizeGNUCommandLine(entry.getString("command").value_or(""), saver, split);
  return {split.begin(), split.end()};
}

std::map<std::string, Source> read_compile_commands(const fs::path& build_dir) {
  const fs::path path =
      fs::is_directory(build_dir) ? build_dir / "compile_commands.json" : build_dir;
  auto parsed = llvm::json::parse(read_file(path));
  if (!parsed)
    throw std::runtime_error(
        fmt::format("{} is not valid JSON: {}", path.string(), llvm::toString(parsed.takeError())));
  if (!parsed->getAsArray())
    throw std::runtime_error(path.string() + " does not hold a list of commands");
  std::map<std::string, Source> sources;
  for (const llvm::json::Value& value : *parsed->getAsArray()) {
    const llvm::json::Object* entry = value.getAsObject();
    if (!entry || !entry->getString("file"))
      throw std::runtime_error(path.string() + " has an entry with no \"file\"");
    const fs::path directory = entry->getString("directory").value_or(".").str();
    const std::string file = canonical_path(directory / entry->getString("file")->str());
    if (!is_source(file)) continue;
    const std::vector<std::string> words = words_of(*entry);
    sources.try_emplace(file, file, directory,
                        is_fortran_source(file) ? fortran_flags(words) : parsing_flags(words));
  }
  return sources;
}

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
  for (std::size_t index = 0; index < source.flags.size(); ++index) {
    const std::string& flag = source.flags[index];
    if (!flag.starts_with("-I")) continue;
    const bool is_split = flag == "-I" && index + 1 < source.flags.size();
    folders.push_back(canonical_path(fs::path(source.directory) /
                                     (is_split ? source.flags[index + 1] : flag.substr(2))));
  }
  return folders;
}

std::vector<Source> find_sources(const Request& request) {
  std::map<std::string, Source> known;
  if (!request.build_dir.empty()) known = read_compile_commands(request.build_dir);
  std::set<std::string> files;
  for (const std::string& path : request.paths) add_files(path, files);
  if (request.paths.empty() && request.build_dir.empty()) add_files(".", files);
  if (request.paths.empty())
    llvm::copy(llvm::make_first_range(known), std::inserter(files, files.end()));
  if (files.empty()) throw std::runtime_error("there are no C, C++ or Fortran files to check");

  std::vector<Source> sources;
  for (const std::string& file : files) {
    Source source = known.contains(file) ? known[file] : Source{file};
    source.is_cxx = is_cxx_source(file) || is_cxx_header(file);
    llvm::append_range(source.flags, request.flags);
    if (is_fortran_source(file)) source.language = fortran_form(source);
    sources.push_back(std::move(source));
  }
  return with_models(in_module_order(std::move(sources)));
}

}  // namespace ferry::project
