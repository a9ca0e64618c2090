#include "types/module.h"

#include <pthread.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <ranges>

#include "support/ranges.h"
#include "types/class_name.h"
#include "types/die.h"

namespace ferry {
namespace {

const Dwfl_Callbacks kFileSearch{
    .find_elf = dwfl_build_id_find_elf,
    .find_debuginfo = dwfl_standard_find_debuginfo,
};

const char* path_of(const dl_phdr_info& loaded) {
  return *loaded.dlpi_name ? loaded.dlpi_name : "/proc/self/exe";
}

// Uninitialised members often hold leftover pointers into the C library, such as malloc's own.
bool is_c_library(const std::filesystem::path& path) {
  const std::string name = path.filename();
  return name.starts_with("libc.so") || name.starts_with("ld-linux");
}

// A struct with no name is known by its size.
std::string key_of(std::string_view name, size_t size) {
  return name.empty() ? std::to_string(size) : std::string(name);
}

bool has_several(Dwarf_Die scope, int tag) {
  return std::ranges::count(dwarf::children(scope), tag, dwarf::tag) > 1;
}

void find_struct_globals(Dwarf_Die scope, int depth, std::unordered_set<Address>& starts) {
  if (depth > dwarf::kDeepestNesting) return;
  for (const Dwarf_Die child : dwarf::children(scope)) {
    const int tag = dwarf::tag(child);
    if (tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_subprogram ||
        tag == DW_TAG_lexical_block) {
      find_struct_globals(child, depth + 1, starts);
    }
    if (tag != DW_TAG_variable && tag != DW_TAG_common_block) continue;
    const std::optional<Dwarf_Addr> start = dwarf::static_address(child);
    if (!start) continue;
    const std::optional<Dwarf_Die> type = dwarf::bare_type(child);
    if (type ? has_several(*type, DW_TAG_member) : has_several(child, DW_TAG_variable)) {
      starts.insert(*start);
    }
  }
}

}  // namespace

Module::Module(const dl_phdr_info& loaded)
    : path_(path_of(loaded)),
      is_executable_(*loaded.dlpi_name == 0),
      bias_(loaded.dlpi_addr),
      extent_{~Address{0}, 0} {
  for (int i = 0; i < loaded.dlpi_phnum; ++i) {
    const ElfW(Phdr) & header = loaded.dlpi_phdr[i];
    const Range part{bias_ + header.p_vaddr, bias_ + header.p_vaddr + header.p_memsz};
    const bool is_loaded = header.p_type == PT_LOAD;
    if (is_loaded) extent_ = {std::min(extent_.start, part.start), std::max(extent_.end, part.end)};
    if (is_loaded) loaded_parts_.push_back(part);
    if (header.p_type == PT_TLS && loaded.dlpi_tls_data) {
      const Address distance = address_of(loaded.dlpi_tls_data) - pthread_self();
      thread_data_ = {distance, distance + header.p_memsz};
    }
    if (header.p_type == PT_GNU_RELRO || (is_loaded && !(header.p_flags & PF_W))) {
      constant_parts_.push_back(part);
    }
  }
}

Module::~Module() {
  dwfl_end(session_);
}

bool Module::is(const dl_phdr_info& loaded) const {
  return bias_ == loaded.dlpi_addr && path_ == path_of(loaded);
}

bool Module::is_constant(Address address) const {
  return std::ranges::any_of(constant_parts_, [&](Range part) { return part.contains(address); });
}

Range Module::find_global(Address address) {
  const auto global = std::ranges::upper_bound(globals(), address, {}, &Range::end);
  return global != globals().end() && global->contains(address) ? *global : Range{};
}

// A literal has no symbol. The linker lets literals share their ends, so the block is the longest
// text around the address: that is the same from every pointer into it.
Range Module::find_literal(Address address, size_t letter) {
  const Range room = is_constant(address) ? find_gap(address) : Range{};
  if (!room.contains(Range{address, address + letter})) return {};
  const auto is_null = [&](Address at) {
    return std::all_of(bytes_at(at), bytes_at(at + letter),
                       [](std::byte each) { return each == std::byte{0}; });
  };
  Range text{address, address};
  while (text.start >= room.start + letter && !is_null(text.start - letter)) text.start -= letter;
  while (text.end + 2 * letter <= room.end && !is_null(text.end)) text.end += letter;
  text.end += letter;
  return text;
}

Range Module::find_gap(Address address) {
  const auto holds = [&](Range each) { return each.contains(address); };
  const auto part = std::ranges::find_if(loaded_parts_, holds);
  if (part == loaded_parts_.end() || !file() || virtual_table_symbol(address)) return {};
  Range room = *part;
  for (const Range constant : constant_parts_) {
    if (holds(constant)) room = intersection(room, constant);
    if (constant.end <= address) room.start = std::max(room.start, constant.end);
  }
  const auto next = std::ranges::upper_bound(globals(), address, {}, &Range::end);
  if (next != globals().end()) room.end = std::min(room.end, next->start);
  if (next != globals().begin()) room.start = std::max(room.start, std::prev(next)->end);
  return holds(room) ? room : Range{};
}

Range Module::find_thread_local(Address distance) {
  if (!thread_data_.contains(distance)) return {};
  globals();
  const Address offset = distance - thread_data_.start;
  const auto found = std::ranges::upper_bound(thread_locals_, offset, {}, &Range::end);
  if (found == thread_locals_.end() || !found->contains(offset)) return {};
  return {thread_data_.start + found->start, thread_data_.start + found->end};
}

const char* Module::virtual_table_symbol(Address address) {
  globals();
  // A class with virtual bases but no virtual functions points at its table's very end.
  const auto table = std::ranges::find_if(virtual_tables_, [&](const auto& each) {
    return each.first.contains(address - 1) && address - each.first.start >= 2 * kPointerSize;
  });
  return table != virtual_tables_.end() ? table->second : nullptr;
}

const std::vector<Module::Unit>& Module::units() {
  if (units_) return *units_;
  units_.emplace();
  Dwarf_Addr ignored_bias = 0;
  Dwarf* debug_info = file() ? dwfl_module_getdwarf(file(), &ignored_bias) : nullptr;
  Dwarf_CU* unit = nullptr;
  uint8_t kind = 0;
  Dwarf_Die entry;
  Dwarf_Die split;
  while (debug_info &&
         dwarf_get_units(debug_info, unit, &unit, nullptr, &kind, &entry, &split) == 0) {
    const bool is_split = kind == DW_UT_skeleton && split.addr;
    if (entry.addr) units_->push_back({is_split ? split : entry, entry});
  }
  return *units_;
}

// Asks each unit, since Clang writes no table of address ranges.
std::optional<Dwarf_Die> Module::unit_with_code(Address code) {
  for (Unit unit : units()) {
    if (dwarf_haspc(&unit.skeleton, code - bias_) > 0) return unit.entry;
  }
  return {};
}

std::vector<Dwarf_Die> Module::definitions(std::string_view name) {
  std::vector<Dwarf_Die> found;
  const auto [first, last] = all_definitions().equal_range(name);
  for (auto each = first; each != last; ++each) found.push_back(each->second);
  return found;
}

std::vector<Dwarf_Die> Module::holders_of(std::string_view part, size_t part_size) {
  if (!holders_) {
    holders_.emplace();
    for (const auto& [name, record] : all_definitions()) {
      for (const Dwarf_Die child : dwarf::children(record)) {
        const int tag = dwarf::tag(child);
        const auto type = tag == DW_TAG_member || tag == DW_TAG_inheritance
                              ? dwarf::bare_type(child)
                              : std::nullopt;
        if (!type || !dwarf::is_record(*type)) continue;
        const size_t size = dwarf::number(*type, DW_AT_byte_size).value_or(0);
        holders_->emplace(key_of(dwarf::name(*type), size), record);
      }
    }
  }
  std::map<uint64_t, Dwarf_Die> by_identity;
  const auto [first, last] = holders_->equal_range(key_of(part, part_size));
  for (auto each = first; each != last; ++each) {
    by_identity.emplace(dwarf::identity(each->second), each->second);
  }
  const auto found = std::views::values(by_identity);
  return {found.begin(), found.end()};
}

const std::unordered_multimap<std::string_view, Dwarf_Die>& Module::all_definitions() {
  if (definitions_) return *definitions_;
  definitions_.emplace();
  for (const Unit& unit : units()) index_definitions(unit.entry, 0);
  return *definitions_;
}

bool Module::has_several_members(Address global) {
  if (!struct_globals_) {
    struct_globals_.emplace();
    for (const Unit& unit : units()) find_struct_globals(unit.entry, 0, *struct_globals_);
  }
  return struct_globals_->contains(global - bias_);
}

Dwfl_Module* Module::file() {
  if (session_ || is_c_library(path_)) return file_;
  session_ = dwfl_begin(&kFileSearch);
  // The real name, since a separate debug file is looked for beside it. A binary that has been
  // rebuilt since it started has no name any more.
  std::error_code gone;
  const std::string real_path = std::filesystem::canonical(path_, gone);
  const char* path = gone ? path_.c_str() : real_path.c_str();
  file_ = dwfl_report_elf(session_, path, path, -1, bias_, true);
  dwfl_report_end(session_, nullptr, nullptr);
  return file_;
}

const std::vector<Range>& Module::globals() {
  if (globals_) return *globals_;
  globals_.emplace();
  const int count = file() ? dwfl_module_getsymtab(file()) : 0;
  for (int i = 0; i < count; ++i) {
    GElf_Sym symbol;
    GElf_Addr start = 0;
    const char* name =
        dwfl_module_getsym_info(file(), i, &symbol, &start, nullptr, nullptr, nullptr);
    if (name && GELF_ST_TYPE(symbol.st_info) == STT_TLS) {
      thread_locals_.push_back({symbol.st_value, symbol.st_value + symbol.st_size});
    }
    if (!name || GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_size == 0) continue;
    const Range global{start, start + symbol.st_size};
    if (!extent_.contains(global)) continue;
    if (std::string_view(name).starts_with("_ZTV")) virtual_tables_.emplace_back(global, name);
    if (!std::string_view(name).starts_with("_ZT")) globals_->push_back(global);
  }
  // Symbols may alias or nest, but each address must have one block.
  normalise(*globals_, Touching::kKeptApart);
  normalise(thread_locals_, Touching::kKeptApart);
  return *globals_;
}

void Module::index_definitions(Dwarf_Die scope, int depth) {
  if (depth > dwarf::kDeepestNesting) return;
  for (const Dwarf_Die child : dwarf::children(scope)) {
    const bool is_record = dwarf::is_record(child);
    if (is_record && dwarf::has(child, DW_AT_byte_size) && !dwarf::has(child, DW_AT_declaration)) {
      definitions_->emplace(bare_class_name(dwarf::name(child)), child);
    }
    const int tag = dwarf::tag(child);
    const bool is_scope =
        tag == DW_TAG_namespace || tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block;
    if (is_record || is_scope) index_definitions(child, depth + 1);
  }
}

}  // namespace ferry
