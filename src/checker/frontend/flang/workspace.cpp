#include "checker/frontend/flang/workspace.h"

#include <llvm/ADT/StringRef.h>

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <fstream>

#include "checker/frontend/flang/module_files.h"
#include "checker/frontend/llvm_files.h"

namespace ferry::frontend::fortran {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

constexpr int kDefaultOpenMpVersion = 52;
constexpr int kUnlimitedColumns = 1'000'000;
constexpr int kLargeKind = 8;
constexpr const char* kImports = "imports";
constexpr const char* kDeclarationsFile = "declarations";

}  // namespace

void serialize(auto& archive, DeviceDeclarations& declarations) {
  archive(declarations.on_device, declarations.linked, declarations.replaced, declarations.mappers,
          declarations.is_incomplete, declarations.lacks_library, declarations.unfollowed,
          declarations.take_device_data, declarations.device_twins, declarations.twin_links);
}

Workspace::Workspace(const project::Source& source, const Options& options)
    : source_(source), options_(options), folder_(output_dir(source, options)) {
  settings.is_fixed_form = source.language == ir::Language::kFixedFortran;
  settings.reads_openacc = source.model == ir::Model::kOpenAcc;
  settings.openmp_version = settings.reads_openacc ? 0 : kDefaultOpenMpVersion;
  settings.output_dir = folder_;
  apply_flags();

  // The build's own folders come last: they may hold another compiler's modules and headers.
  const fs::path stand_ins = options.stand_in_dir / "fortran";
  gather_modules();
  settings.module_dirs.push_back(stand_ins);
  std::vector<std::string> folders = project::include_dirs(source);
  settings.module_dirs.insert(settings.module_dirs.end(), folders.begin(), folders.end());
  folders.insert(folders.begin(), {fs::path(source.path).parent_path(), stand_ins});
  for (const std::string& folder : folders)
    settings.include_dirs.insert(settings.include_dirs.end(), {copy_of(folder), folder});
  settings.include_dirs.push_back(llvm_file("include/flang", FERRY_FLANG_MODULE_DIR));

  fs::create_directories(folder_);
  fs::current_path(folder_);
  for (const auto& [path, text] : options.edited_files) replace(path, text);
}

// Flang looks for each module in each folder, so all go into one, unless two have the same name. The
// abridged ones go into another, which is searched first.
void Workspace::gather_modules() {
  const fs::path abridged = folder_ / "abridged";
  const fs::path imports = folder_ / kImports;
  for (const fs::path& folder : {abridged, imports}) {
    fs::create_directories(folder);
    settings.module_dirs.push_back(folder);
  }
  if (source_.needs.empty()) return;
  const project::Outline outline = project::outline_of(source_);
  std::set<std::string> used;
  for (const std::string& name : outline.uses) used.insert(name.substr(0, name.find(':')));
  const bool knows_names = read_names(outline);
  for (const std::string& path : source_.needs) {
    std::error_code has_none;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_of(path), has_none)) {
      const fs::path& file = entry.path();
      if (file.extension() != ".mod") continue;
      std::error_code is_taken;
      fs::create_hard_link(file, imports / file.filename(), is_taken);
      if (is_taken) settings.module_dirs.push_back(folder_of(path));
      if (is_taken || !fs::exists(core_of(file))) continue;
      fs::create_hard_link(core_of(file), core_of(imports / file.filename()));
      if (!used.contains(file.stem())) {
        fs::create_hard_link(core_of(file), abridged / file.filename());
      } else if (knows_names) {
        write_excerpt(file, names_, abridged / file.filename());
      }
    }
  }
}

// In fixed form a name may have blanks in it.
bool Workspace::read_names(const project::Outline& outline) {
  bool are_whole = !settings.is_fixed_form;
  for (const fs::path& file : outline.files) {
    if (fs::is_regular_file(file)) are_whole &= collect_names(project::read_file(file), names_);
  }
  for (const std::string& flag : source_.flags) are_whole &= collect_names(flag, names_);
  for (const auto& [path, text] : options_.edited_files) collect_names(text, names_);
  return are_whole;
}

void Workspace::apply_flags() {
  for (StringRef flag : source_.flags) {
    const bool defines = flag.starts_with("-D");
    if (defines || flag.starts_with("-U")) {
      const StringRef macro = flag.drop_front(2);
      const auto [name, value] = macro.split('=');
      settings.macros.emplace_back(name, std::nullopt);
      if (defines) settings.macros.back().second = macro.contains('=') ? value.str() : "1";
    } else if (flag.consume_front("-ffixed-line-length")) {
      const bool is_number =
          !flag.drop_front(!flag.empty()).getAsInteger(10, settings.fixed_columns);
      if (!is_number || settings.fixed_columns == 0) settings.fixed_columns = kUnlimitedColumns;
      is_width_given = true;
    } else if (flag == "-fdefault-real-8") {
      settings.default_real_size = kLargeKind;
    } else if (flag == "-fdefault-integer-8") {
      settings.default_integer_size = kLargeKind;
    } else if (flag.consume_front("-fopenmp-version=") && !settings.reads_openacc) {
      flag.getAsInteger(10, settings.openmp_version);
    }
  }
}

fs::path Workspace::folder_of(const std::string& source_path) const {
  return module_dir(source_path, source_.model, options_);
}

std::string Workspace::copy_of(const fs::path& path) const {
  return folder_ / "copies" / path.relative_path();
}

void Workspace::replace(const std::string& path, const std::string& text) {
  const fs::path copy = copy_of(path);
  fs::create_directories(copy.parent_path());
  std::ofstream stream(copy, std::ios::binary);
  stream.exceptions(std::ios::failbit | std::ios::badbit);
  stream << text << std::flush;
  replaced_.insert(path);
  // An include is looked for first beside the file that names it.
  if (!replaced_.contains(source_.path)) replace(source_.path, project::read_file(source_.path));
}

std::unique_ptr<ParsedFile> Workspace::parse() const {
  std::unique_ptr<ParsedFile> parsed =
      run_flang(replaced_.empty() ? source_.path : copy_of(source_.path), settings);
  const std::string copies = folder_ / "copies";
  for (std::string& path : parsed->files)
    path = project::canonical_path(path.starts_with(copies) ? path.substr(copies.size()) : path);
  return parsed;
}

DeviceDeclarations Workspace::imports() const {
  DeviceDeclarations all;
  for (const std::string& path : source_.needs) {
    std::ifstream stream(folder_of(path) / kDeclarationsFile, std::ios::binary);
    if (!stream) continue;
    DeviceDeclarations one;
    cereal::BinaryInputArchive{stream}(one);
    all.on_device.merge(one.on_device);
    all.linked.merge(one.linked);
    all.replaced.merge(one.replaced);
    all.mappers.merge(one.mappers);
    all.is_incomplete |= one.is_incomplete;
    all.lacks_library |= one.lacks_library;
    all.unfollowed.merge(one.unfollowed);
    all.take_device_data.merge(one.take_device_data);
    all.device_twins.merge(one.device_twins);
    all.twin_links.merge(one.twin_links);
  }
  return all;
}

void Workspace::publish(const DeviceDeclarations& declarations) const {
  std::ofstream stream(folder_ / kDeclarationsFile, std::ios::binary);
  cereal::BinaryOutputArchive{stream}(declarations);
  std::vector<fs::path> modules;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (entry.path().extension() == ".mod") modules.push_back(entry.path());
  }
  for (const fs::path& file : modules) complete(file, folder_ / kImports, names_);
  // The modules of one source may use each other, and those lines have not been shortened.
  const bool is_submodule =
      !modules.empty() && StringRef(modules.front().stem().string()).contains('-');
  if (modules.size() == 1 && !is_submodule) write_core(modules.front());
}

}  // namespace ferry::frontend::fortran
