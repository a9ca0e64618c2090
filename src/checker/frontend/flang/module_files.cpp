#include "checker/frontend/flang/module_files.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <fstream>
#include <map>

#include "checker/project/project.h"

namespace ferry::frontend::fortran {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

constexpr std::size_t kFewestNamesWorthACore = 16;
constexpr StringRef kRest = "ferry_rest_of_";  // and the module's name

bool is_in_name(char letter) {
  return llvm::isAlnum(letter) || letter == '_' || letter == '$';
}

void for_each_name(StringRef text, llvm::function_ref<void(StringRef)> visit) {
  while (!(text = text.drop_until(is_in_name)).empty()) {
    visit(text.take_while(is_in_name));
    text = text.drop_while(is_in_name);
  }
}

// Flang checks the first line against the FNV-1a hash of the rest.
std::string with_header(StringRef body) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : body) hash = (hash ^ byte) * 0x100000001b3;
  return fmt::format("\xEF\xBB\xBF!mod$ v1 sum:{:016x}\n{}", hash, body.str());
}

// `use module,only:local=>remote`
struct Use {
  StringRef module;
  StringRef local;
  StringRef remote;

  std::string line() const {
    return ("use " + module + ",only:" + local + (local == remote ? "" : "=>" + remote.str()) +
            "\n")
        .str();
  }
};

std::optional<Use> as_use(StringRef line) {
  if (!line.consume_front("use ")) return std::nullopt;
  const auto [module, names] = line.split(",only:");
  const auto [local, remote] = names.split("=>");
  if (local.empty() || !llvm::all_of(local, is_in_name)) return std::nullopt;
  return Use{module, local, remote.empty() ? local : remote};
}

// Whether the line may come before the module's first declaration.
bool is_in_heading(StringRef line) {
  return line.starts_with("!") || line.starts_with("module ") || line.starts_with("use");
}

// The names that a module only passes on. A generic name that it merges or extends is its own.
llvm::StringMap<Use> passed_on(StringRef body) {
  llvm::StringMap<Use> uses;
  llvm::StringMap<unsigned> mentions;
  bool is_at_top = true;
  for (StringRef line : llvm::split(body, '\n')) {
    is_at_top &= is_in_heading(line);
    if (const std::optional<Use> use = is_at_top ? as_use(line) : std::nullopt) {
      uses[use->local] = *use;
      line = use->local;
    }
    for_each_name(line, [&](StringRef name) { ++mentions[name]; });
  }
  for (const auto& [name, count] : mentions) {
    if (count > 1) uses.erase(name);
  }
  return uses;
}

// A module's file, without its first line. Empty if it has another version of the format.
std::string body_of(const fs::path& module_file) {
  const std::string text = project::read_file(module_file);
  const StringRef body = StringRef(text).split('\n').second;
  return with_header(body) == text ? body.str() : "";
}

auto lines_of(StringRef body) {
  return llvm::split(body.drop_back(), '\n');
}

class Imports {
 public:
  explicit Imports(fs::path folder) : folder_(std::move(folder)) {}

  bool has_core(StringRef module) const { return fs::exists(core_of(file_of(module))); }

  // One step is enough, since that module's file has been completed too.
  Use shortened(Use use) {
    const llvm::StringMap<Use>& uses = passed_on_by(use.module);
    const auto source = uses.find(use.remote);
    if (source == uses.end()) return use;
    return {source->second.module, use.local, source->second.remote};
  }

  // Says of each name that the source was not shown what `line` says of the name that stands for them.
  std::string expanded(StringRef line, const llvm::StringSet<>& names) {
    std::string lines;
    for (const auto& [name, use] : passed_on_by(line.rsplit(kRest).second)) {
      if (names.contains(name)) continue;
      lines += as_use(line) ? use.line() : (line.split(kRest).first + name + "\n").str();
    }
    return lines;
  }

 private:
  struct Module {
    std::string body;
    llvm::StringMap<Use> passed_on;
  };

  fs::path file_of(StringRef module) const { return folder_ / (module.str() + ".mod"); }

  const llvm::StringMap<Use>& passed_on_by(StringRef name) {
    const auto [entry, is_new] = modules_.try_emplace(name.str());
    Module& module = entry->second;
    if (is_new && has_core(name)) {
      module.body = body_of(file_of(name));
      module.passed_on = passed_on(module.body);
    }
    return module.passed_on;
  }

  fs::path folder_;
  std::map<std::string, Module> modules_;
};

// Without the lines for the names that it passes on, but for these.
std::string excerpt_of(StringRef body, const llvm::StringSet<>& names) {
  const llvm::StringMap<Use> spare = passed_on(body);
  std::string excerpt;
  for (const StringRef line : lines_of(body)) {
    const std::optional<Use> use = as_use(line);
    if (!use || !spare.contains(use->local) || names.contains(use->local))
      excerpt += line.str() + "\n";
  }
  return excerpt;
}

void write_module(const fs::path& path, StringRef body) {
  std::ofstream stream(path, std::ios::binary);
  stream.exceptions(std::ios::failbit | std::ios::badbit);
  stream << with_header(body) << std::flush;
}

}  // namespace

fs::path core_of(fs::path module_file) {
  return module_file.replace_extension(".core");
}

void write_core(const fs::path& module_file) {
  const std::string body = body_of(module_file);
  if (passed_on(body).size() >= kFewestNamesWorthACore)
    write_module(core_of(module_file), excerpt_of(body, {}));
}

bool collect_names(StringRef text, llvm::StringSet<>& names) {
  static const llvm::Regex joins_parts(R"(##|/\*\*/|[[:alnum:]_]&[[:space:]]*&[[:alnum:]_])");
  for_each_name(text, [&](StringRef name) { names.insert(name.lower()); });
  return !joins_parts.match(text);
}

void write_excerpt(const fs::path& module_file, const llvm::StringSet<>& names,
                   const fs::path& excerpt) {
  std::string text = excerpt_of(body_of(module_file), names);
  std::size_t after_uses = 0;
  for (const StringRef line : lines_of(text)) {
    if (!is_in_heading(line)) break;
    after_uses += line.size() + 1;
  }
  text.insert(after_uses, fmt::format("integer(4),parameter::{}{}=0_4\n", kRest.str(),
                                      module_file.stem().string()));
  write_module(excerpt, text);
}

void complete(const fs::path& module_file, const fs::path& imports,
              const llvm::StringSet<>& names) {
  const std::string body = body_of(module_file);
  if (body.empty()) return;
  Imports used(imports);
  std::string whole;
  for (const StringRef line : lines_of(body)) {
    // Such a line pins a module's hash. One with a core has several, and one beside this may change.
    if (const StringRef name = line.rsplit(' ').second;
        line.starts_with("!need$") &&
        (used.has_core(name) || fs::exists(module_file.parent_path() / (name.str() + ".mod"))))
      continue;
    if (line.contains(kRest)) {
      whole += used.expanded(line, names);
    } else {
      const std::optional<Use> use = as_use(line);
      whole += use ? used.shortened(*use).line() : line.str() + "\n";
    }
  }
  write_module(module_file, whole);
}

}  // namespace ferry::frontend::fortran
