#include "sanitizer/debug/modules.h"

#include <filesystem>
#include <ranges>

#include "types/die.h"

namespace ferry::sanitizer {
namespace {

struct ScopeSearch {
  Dwarf_Addr code;
  std::vector<Dwarf_Die> found;
};

int try_function(Dwarf_Die* function, void* state) {
  auto& [code, found] = *static_cast<ScopeSearch*>(state);
  if (dwarf_haspc(function, code) <= 0) return DWARF_CB_OK;
  found.push_back(*function);
  for (size_t i = 0; i < found.size() && i < dwarf::kDeepestNesting; ++i) {
    for (Dwarf_Die child : dwarf::children(found[i])) {
      if (dwarf::tag(child) == DW_TAG_subprogram || dwarf_haspc(&child, code) <= 0) continue;
      found.push_back(child);
      break;
    }
  }
  return DWARF_CB_ABORT;
}

Place place_of_code(Dwarf_Die unit, Dwarf_Addr code) {
  Dwarf_Line* row = dwarf_getsrc_die(&unit, code);
  int line = 0;
  int column = 0;
  dwarf_lineno(row, &line);
  dwarf_linecol(row, &column);
  return {full_path(unit, dwarf_linesrc(row, nullptr, nullptr)), static_cast<unsigned>(line),
          static_cast<unsigned>(column)};
}

Place place_of_call(Dwarf_Die unit, Dwarf_Die inlined) {
  const auto number = [&](unsigned attribute) {
    return static_cast<unsigned>(dwarf::number(inlined, attribute).value_or(0));
  };
  Dwarf_Files* files = nullptr;
  dwarf_getsrcfiles(&unit, &files, nullptr);
  return {full_path(unit, dwarf_filesrc(files, number(DW_AT_call_file), nullptr, nullptr)),
          number(DW_AT_call_line), number(DW_AT_call_column)};
}

bool is_users(const Place& place) {
  const std::string& file = place.file;
  return place.line > 0 && !file.empty() && !file.starts_with("/usr/include/") &&
         !file.starts_with("/usr/lib/") && file.find("/include/c++/") == file.npos &&
         file.find("/include/ferry/") == file.npos;
}

}  // namespace

std::string full_path(Dwarf_Die unit, const char* file) {
  if (!file) return "";
  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr_integrate(&unit, DW_AT_comp_dir, &attribute));
  return (std::filesystem::path(folder ? folder : "") / file).lexically_normal();
}

void Modules::add(Address code, bool is_device_code) {
  if (at(code)) return;
  std::pair search(code, std::unique_ptr<Module>());
  const auto try_module = [](dl_phdr_info* loaded, size_t, void* state) {
    auto& [wanted, module] = *static_cast<decltype(search)*>(state);
    module = std::make_unique<Module>(*loaded);
    return static_cast<int>(module->extent().contains(wanted));
  };
  if (dl_iterate_phdr(try_module, &search) == 0) return;
  // Clang's device code is loaded from a file that is soon removed.
  if (is_device_code) search.second->units();
  if (is_device_code) device_code_.insert(search.second.get());
  modules_.push_back(std::move(search.second));
}

Module* Modules::at(Address address) const {
  const auto module = std::ranges::find_if(
      modules_, [&](const auto& each) { return each->extent().contains(address); });
  return module != modules_.end() ? module->get() : nullptr;
}

const std::vector<Dwarf_Die>& Modules::scopes(Address caller) {
  const auto [entry, is_new] = scopes_.try_emplace(caller);
  Module* module = is_new ? at(caller) : nullptr;
  if (auto unit = module ? module->unit_with_code(caller - 1) : std::nullopt) {
    ScopeSearch search{caller - 1 - module->bias()};
    dwarf_getfuncs(&*unit, try_function, &search, 0);
    entry->second = std::move(search.found);
  }
  return entry->second;
}

std::vector<Place> Modules::places(Address caller) {
  Module* module = at(caller);
  const std::optional<Dwarf_Die> unit = module ? module->unit_with_code(caller - 1) : std::nullopt;
  if (!unit) return {};
  std::vector<Place> found{place_of_code(*unit, caller - 1 - module->bias())};
  for (const Dwarf_Die scope : std::views::reverse(scopes(caller))) {
    if (dwarf::tag(scope) == DW_TAG_lexical_block) continue;
    found.back().function = dwarf::name(scope);
    if (dwarf::tag(scope) == DW_TAG_inlined_subroutine)
      found.push_back(place_of_call(*unit, scope));
  }
  std::erase_if(found, [](const Place& place) { return !is_users(place); });
  return found;
}

std::optional<std::string> Modules::uninstrumented_unit(Address code) const {
  Module* module = at(code);
  std::optional<Dwarf_Die> unit = module ? module->unit_with_code(code) : std::nullopt;
  if (!unit) return "";
  Dwarf_Attribute attribute;
  const char* flags = dwarf_formstring(dwarf_attr(&*unit, DW_AT_producer, &attribute));
  if (flags && std::string_view(flags).find("-fsanitize=thread") != std::string_view::npos)
    return {};
  return std::string(dwarf::name(*unit));
}

bool Modules::is_in_main(Address caller) {
  const std::vector<Dwarf_Die>& around = scopes(caller);
  return !around.empty() &&
         (dwarf::name(around[0]) == "main" || dwarf::has(around[0], DW_AT_main_subprogram));
}

const std::vector<Modules::Global>& Modules::globals() {
  for (size_t& next = modules_with_globals_read_; next < modules_.size(); ++next) {
    for (const Module::Unit& unit : modules_[next]->units())
      add_globals(unit.entry, modules_[next]->bias(), 0);
  }
  return globals_;
}

void Modules::add_globals(Dwarf_Die scope, Address bias, int depth) {
  if (depth > dwarf::kDeepestNesting) return;
  for (const Dwarf_Die child : dwarf::children(scope)) {
    if (dwarf::tag(child) == DW_TAG_variable) {
      if (const auto address = dwarf::static_address(child))
        globals_.push_back({child, *address + bias, bias});
    } else if (!dwarf::is_record(child)) {
      add_globals(child, bias, depth + 1);
    }
  }
}

}  // namespace ferry::sanitizer
