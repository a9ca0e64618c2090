#include "types/program.h"

#include <algorithm>

#include "heap/sanitizer.h"
#include "types/class_name.h"
#include "types/die.h"
#include "types/fortran.h"

namespace ferry {
namespace {

constexpr size_t kStackAlignment = 16;

// As ferry.h names the static variable at each call.
constexpr std::string_view kTagName = "ferry_root_type_";

// gfortran gives each derived type a variable with its default value. Its address tells apart even
// types of one name.
bool is_tag(std::string_view name) {
  return name == kTagName || name.starts_with("__def_init_");
}

template <typename Visit>
void for_each_loaded(Visit visit) {
  dl_iterate_phdr([](dl_phdr_info* loaded, size_t,
                     void* state) -> int { return (*static_cast<Visit*>(state))(*loaded); },
                  &visit);
}

}  // namespace

unsigned long long count_loader_events() {
  unsigned long long events = 0;
  for_each_loaded([&](const dl_phdr_info& loaded) {
    events = loaded.dlpi_adds + loaded.dlpi_subs;
    return true;
  });
  return events;
}

Program::Program()
    : types_(
          [this](Dwarf_Die declaration) {
            return find_definitions(dwarf::qualified_name(declaration));
          },
          rules_) {}

std::vector<Range> Program::refresh() {
  const unsigned long long events = count_loader_events();
  if (events == loader_events_) return {};
  loader_events_ = events;
  std::vector<Module*> now;
  for_each_loaded([&](const dl_phdr_info& loaded) {
    const auto known = std::ranges::find_if(loaded_, [&](Module* old) { return old->is(loaded); });
    now.push_back(known != loaded_.end()
                      ? *known
                      : modules_.emplace_back(std::make_unique<Module>(loaded)).get());
    return false;
  });
  std::vector<Range> closed;
  for (const Module* module : loaded_) {
    if (std::ranges::find(now, module) == now.end()) closed.push_back(module->extent());
  }
  loaded_ = std::move(now);
  tags_.clear();
  locals_.clear();
  return closed;
}

void Program::load_rules() {
  const unsigned changes = rules::changes();
  if (changes == rule_changes_) return;
  rules_.load([this](Address tag, Address caller) { return find_tagged_type(tag, caller); });
  types_.forget_entries();
  hulls_.clear();
  rule_changes_ = changes;
}

void Program::set_policy(const Type& record, const std::string& member, Policy policy) {
  if (find_member(record, member).policy == policy) return;
  rules_.set_policy(record.identity, member, policy);
  types_.forget_entries();
  hulls_.clear();
}

const Type* Program::tagged_type(Address tag, Address caller) {
  const std::scoped_lock lock(mutex_);
  const std::optional<Dwarf_Die> entry = find_tagged_type(tag, caller);
  return entry ? &types_.type(entry) : nullptr;
}

// A tag is a pointer to the type that it stands for.
std::optional<Dwarf_Die> Program::find_tagged_type(Address tag, Address caller) {
  const std::optional<Dwarf_Die> variable = find_tag(tag, caller);
  const std::optional<Dwarf_Die> pointer = variable ? dwarf::bare_type(*variable) : std::nullopt;
  return pointer ? dwarf::bare_type(*pointer) : std::nullopt;
}

const Type* Program::fortran_type(Address table) {
  const Range extent = find_static(table).extent;
  if (extent.start != table || extent.size() < sizeof(fortran::TypeTable)) return nullptr;
  const std::scoped_lock lock(mutex_);
  const auto entry = fortran::read<fortran::TypeTable>(table);
  if (entry.default_value == 0) return &types_.intrinsic();
  const std::optional<Dwarf_Die> variable = find_tag(entry.default_value, 0);
  const Type* type = variable ? &types_.type_of(*variable) : nullptr;
  return type && type->size == entry.size ? type : nullptr;
}

std::optional<std::string> Program::source_line(Address code) {
  const std::scoped_lock lock(mutex_);
  Module* module = module_at(code);
  std::optional<Dwarf_Die> unit = module ? module->unit_with_code(code) : std::nullopt;
  Dwarf_Line* entry = unit ? dwarf_getsrc_die(&*unit, code - module->bias()) : nullptr;
  const char* file = dwarf_linesrc(entry, nullptr, nullptr);
  int line = 0;
  if (!file || dwarf_lineno(entry, &line) != 0) return {};
  return file + (":" + std::to_string(line));
}

std::optional<Dwarf_Die> Program::find_tag(Address tag, Address caller) {
  Module* module = module_at(tag);
  if (module && !tags_.contains(tag)) {
    // The caller's unit has the tag, unless the call was a jump or the optimiser moved it.
    if (const auto unit = module->unit_with_code(caller)) index_tags(*unit, module->bias(), 0);
    for (const Module::Unit& unit : module->units()) {
      if (tags_.contains(tag)) break;
      index_tags(unit.entry, module->bias(), 0);
    }
  }
  const auto variable = tags_.find(tag);
  return variable != tags_.end() ? variable->second : std::nullopt;
}

const std::vector<Hull>& Program::hulls_of(const Type& part) {
  const std::scoped_lock lock(mutex_);
  const auto find_holders = [&](const Type& inner) {
    std::vector<const Type*> holders;
    for (Module* module : loaded_) {
      if (!module->is_executable() && !module->has_been_read()) continue;
      for (const Dwarf_Die entry : module->holders_of(inner.name, inner.size))
        holders.push_back(&types_.type(entry));
    }
    return holders;
  };
  const auto [entry, is_new] = hulls_.try_emplace(&part);
  if (is_new) entry->second = find_hulls(part, find_holders);
  return entry->second;
}

Range Program::library_around(Address address) const {
  const Module* module = module_at(address);
  return module && !module->is_executable() ? module->extent() : Range{};
}

std::vector<Range> Program::module_extents() const {
  std::vector<Range> extents(loaded_.size());
  std::ranges::transform(loaded_, extents.begin(), &Module::extent);
  return extents;
}

std::vector<Range> Program::thread_data() const {
  std::vector<Range> distances(loaded_.size());
  std::ranges::transform(loaded_, distances.begin(), &Module::thread_data);
  std::erase(distances, Range{});
  return distances;
}

Variable Program::find_static(Address address) {
  Module* module = module_at(address);
  if (!module) return {};
  const std::scoped_lock lock(mutex_);
  Variable global{module->find_global(address), module->is_constant(address)};
  const bool may_have_types = module->is_executable() || module->has_been_read();
  global.has_several_members = may_have_types && !global.is_constant && !global.extent.empty() &&
                               module->has_several_members(global.extent.start);
  return global;
}

Variable Program::find_unnamed_static(Address address, const Type& pointed_at) {
  Module* module = module_at(address);
  if (!module) return {};
  const std::scoped_lock lock(mutex_);
  const bool is_constant = module->is_constant(address);
  if (is_constant && (pointed_at.is_character() || pointed_at.is_untyped())) {
    return {module->find_literal(address, pointed_at.size), true};
  }
  // A leftover pointer into a system library must not bring all its hidden data.
  if (!module->is_executable() && !module->has_been_read()) return {};
  Range gap = module->find_gap(address);
  if (is_constant) gap = intersection(gap, {address, gap.end});
  return {.extent = gap, .is_constant = is_constant, .is_vague = true};
}

Variable Program::find_thread_local(Address address, Address thread) {
  const std::scoped_lock lock(mutex_);
  for (Module* module : loaded_) {
    const Range distances = module->find_thread_local(address - thread);
    if (distances != Range{}) return {{thread + distances.start, thread + distances.end}};
  }
  return {};
}

struct Program::Local {
  Range extent;
  Dwarf_Die entry;
  bool is_vague;
};

// The variables that lie in a frame, by address.
std::vector<Program::Local> Program::locals_in(const Frame& owner, std::span<const Frame> frames) {
  std::vector<Local> found;
  // A struct that was passed by value lies in the caller's frame, but the callee describes it.
  for (const Frame* frame = &owner == frames.data() ? &owner : &owner - 1; frame <= &owner;
       ++frame) {
    for (const LocalVariable& local : locals_at(frame->code)) {
      const Address start = local.address_in(*frame);
      Dwarf_Word size = 0;
      std::optional<Dwarf_Die> type = dwarf::bare_type(local.entry);
      if (!owner.memory.contains(start) || !type || dwarf_aggregate_size(&*type, &size) != 0)
        continue;
      // Damaged debug information must not send a copy beyond the frame.
      const Range extent{start, start + std::min<size_t>(size, owner.memory.end - start)};
      found.push_back({extent, local.entry, dwarf::has_doubtful_bound(*type)});
    }
  }
  std::ranges::sort(found, {}, &Local::extent);
  for (Local& local : found) {
    const auto next = std::ranges::upper_bound(found, local.extent.start, {},
                                               [](const Local& each) { return each.extent.start; });
    const Address limit = next != found.end() ? next->extent.start : owner.memory.end;
    local.is_vague &= limit - local.extent.end >= kStackAlignment;
    if (local.is_vague) local.extent.end = limit;
  }
  return found;
}

Variable Program::find_unnamed_local(Address address, std::span<const Frame> frames) {
  const Frame* owner = frame_holding(address, frames);
  if (!owner) return {};
  const std::scoped_lock lock(mutex_);
  Range gap = owner->memory;
  for (const Local& local : locals_in(*owner, frames)) {
    if (local.extent.end <= address) gap.start = std::max(gap.start, local.extent.end);
    if (local.extent.start > address) gap.end = std::min(gap.end, local.extent.start);
  }
  return {.extent = gap, .is_vague = true};
}

Variable Program::find_local(Address address, std::span<const Frame> frames) {
  // AddressSanitizer moves variables out of their frames, and alone knows where they are.
  if (const Range moved = heap::sanitizer::find_local(address); !moved.empty()) return {moved};
  const std::vector<Variable> all = locals_holding(address, frames);
  const auto size = [](const Variable& variable) { return variable.extent.size(); };
  return all.empty() ? Variable{} : std::ranges::max(all, {}, size);
}

std::vector<Variable> Program::locals_holding(Address address, std::span<const Frame> frames) {
  const Frame* owner = frame_holding(address, frames);
  if (!owner) return {};
  const std::scoped_lock lock(mutex_);
  std::vector<Variable> found;
  for (const Local& local : locals_in(*owner, frames)) {
    if (!local.extent.contains(address)) continue;
    const Type& type = types_.type_of(local.entry);
    found.push_back({local.extent, false, &type, local.is_vague, type.members.size() > 1});
  }
  return found;
}

std::vector<const Type*> Program::containers_of(const Type& part) {
  const std::scoped_lock lock(mutex_);
  return types_.containers_of(part);
}

std::optional<DynamicType> Program::dynamic_type(Address virtual_table) {
  Module* module = module_at(virtual_table);
  const std::scoped_lock lock(mutex_);
  const char* symbol = module ? module->virtual_table_symbol(virtual_table) : nullptr;
  if (!symbol) return {};
  // The table's second word backwards leads from this base to the start of the whole object.
  DynamicType found{class_of_virtual_table(symbol), nullptr,
                    0 - read_slot(virtual_table - 2 * kPointerSize)};
  const std::vector<Dwarf_Die> definitions = find_definitions(found.name);
  if (!definitions.empty()) found.type = &types_.type(definitions.front());
  return found;
}

const Type& Program::define(const Type& declared) {
  const std::scoped_lock lock(mutex_);
  return types_.define(declared);
}

Module* Program::module_at(Address address) const {
  const auto module =
      std::ranges::find_if(loaded_, [&](Module* each) { return each->extent().contains(address); });
  return module != loaded_.end() ? *module : nullptr;
}

// Where the compiler has merged two types' default values, their address names neither.
void Program::add_tag(Address address, Dwarf_Die variable) {
  std::optional<Dwarf_Die>& known = tags_.try_emplace(address, variable).first->second;
  if (known && dwarf::name(*known) != dwarf::name(variable)) known.reset();
}

void Program::index_tags(Dwarf_Die scope, Address bias, int depth) {
  if (depth > dwarf::kDeepestNesting) return;
  for (const Dwarf_Die child : dwarf::children(scope)) {
    const int tag = dwarf::tag(child);
    if (tag == DW_TAG_variable && is_tag(dwarf::name(child))) {
      if (const auto address = dwarf::static_address(child)) add_tag(*address + bias, child);
    } else if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block ||
               tag == DW_TAG_inlined_subroutine || tag == DW_TAG_module) {
      index_tags(child, bias, depth + 1);
    }
  }
}

std::vector<Dwarf_Die> Program::find_definitions(std::string_view qualified_name) {
  for (Module* module : loaded_) {
    std::vector<Dwarf_Die> found = module->definitions(bare_class_name(qualified_name));
    std::erase_if(found, [&](Dwarf_Die each) {
      return !same_class_name(dwarf::qualified_name(each), qualified_name);
    });
    if (!found.empty()) return found;
  }
  return {};
}

const std::vector<LocalVariable>& Program::locals_at(Address code) {
  const auto [entry, is_new] = locals_.try_emplace(code);
  Module* module = is_new ? module_at(code) : nullptr;
  if (const auto unit = module ? module->unit_with_code(code) : std::nullopt) {
    entry->second = local_variables(*unit, code - module->bias());
  }
  return entry->second;
}

}  // namespace ferry
