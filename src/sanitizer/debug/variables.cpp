#include "sanitizer/debug/variables.h"

#include <ranges>
#include <set>

#include "sanitizer/base/lock.h"
#include "sanitizer/debug/source.h"
#include "types/die.h"

namespace ferry::sanitizer {
namespace {

// The search for a name gives up after about a second.
constexpr size_t kMostObjects = 200'000;

// In optimised code, a bound may be read from a place that holds something else by now.
constexpr size_t kLargestObject = size_t{1} << 40;

bool is_users(Dwarf_Die variable) {
  const std::string_view name = dwarf::name(variable);
  const bool is_made_up = dwarf::has(variable, DW_AT_artificial) || name.starts_with('_') ||
                          name.find('.') != name.npos;
  return name == "this" || (!name.empty() && !is_made_up);
}

bool is_in_system_header(Dwarf_Die scope) {
  const char* file = dwarf_decl_file(&scope);
  return file && std::string_view(file).find("/include/c++/") != std::string_view::npos;
}

// Goes outward from the variables, breadth first.
class Search {
 public:
  Search(Address wanted, Range (*block_at)(Address))
      : wanted_(wanted), block_(block_at(wanted)), block_at_(block_at) {}

  void add(const Object& object) {
    if (found_ || object.start() == 0 || object.extent().size() > kLargestObject) return;
    const bool may_reach = !object.has_known_length() && block_.contains(object.start());
    if (object.extent().contains(wanted_) || may_reach) {
      found_ = object;
    } else if (object.leads_further()) {
      queue_.push_back(object);
    }
  }

  // So that a function's own pointer comes before its caller's array.
  void add_with_pointee(const Object& variable) {
    if (variable.is_pointer() && !variable.extent().contains(wanted_)) return follow(variable);
    add(variable);
  }

  std::optional<Object> run() {
    for (size_t next = 0; !found_ && next < queue_.size(); ++next) {
      const Object object = queue_[next];
      if (object.is_pointer()) follow(object);
      for (const Object& part : object.parts(kMostObjects - std::min(queue_.size(), kMostObjects)))
        add_with_pointee(part);
      if (next == kMostObjects) break;
    }
    return found_;
  }

 private:
  void follow(const Object& pointer) {
    const std::optional<Object> pointee = pointer.pointee(block_at_);
    if (!pointee || found_) return;
    // Only a pointer to a block's start is sure to be no leftover of a loop.
    const bool is_near = block_.contains(pointee->start());
    if (is_near && pointee->start() > wanted_ && pointee->start() != block_.start) return;
    if (followed_.emplace(pointee->start(), pointee->extent().end).second) add(*pointee);
  }

  Address wanted_;
  Range block_;
  Range (*block_at_)(Address);
  std::deque<Object> queue_;
  std::set<std::pair<Address, Address>> followed_;
  std::optional<Object> found_;
};

}  // namespace

Place Variable::declared_at() const {
  Dwarf_Die declaration = entry;
  Dwarf_Die unit;
  const char* file = dwarf_decl_file(&declaration);
  if (!file || !dwarf_diecu(&declaration, &unit, nullptr, nullptr)) return {};
  return {full_path(unit, file),
          static_cast<unsigned>(dwarf::number(entry, DW_AT_decl_line).value_or(0)),
          static_cast<unsigned>(dwarf::number(entry, DW_AT_decl_column).value_or(0))};
}

bool Variables::may_begin_shared_struct(const Variable& variable, Range section) const {
  const Range own = variable.object.extent();
  if (frames_.empty() || !frames_[0].memory.contains(section) || section.start != own.start ||
      section.end < own.end + kPointerSize)
    return false;
  const std::vector<Dwarf_Die>& scopes = the<Modules>().scopes(frames_[0].caller);
  if (scopes.empty()) return false;
  for (const Dwarf_Die entry : dwarf::children(scopes[0])) {
    if (dwarf::tag(entry) == DW_TAG_subprogram && is_users(entry)) return true;
  }
  return false;
}

std::vector<Variable> Variables::locals(const CallFrame& frame) {
  const std::vector<Dwarf_Die>& scopes = the<Modules>().scopes(frame.caller);
  if (scopes.empty() || is_in_system_header(scopes[0])) return {};
  Evaluator& evaluator =
      evaluators_.emplace_back(the<Modules>().at(frame.caller)->bias(), frame, scopes[0]);
  std::vector<Variable> found;
  for (const Dwarf_Die scope : std::views::reverse(scopes)) {
    for (const Dwarf_Die entry : dwarf::children(scope)) {
      const int tag = dwarf::tag(entry);
      if ((tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) || !is_users(entry)) continue;
      if (const std::optional<Address> address = evaluator.locate(entry))
        found.push_back({{std::string(dwarf::name(entry)), entry, *address, evaluator}, entry});
    }
  }
  return found;
}

Variable Variables::global(const Modules::Global& global) {
  Evaluator& evaluator = evaluators_.emplace_back(global.bias);
  return {{std::string(dwarf::name(global.entry)), global.entry, global.address, evaluator},
          global.entry};
}

std::optional<Variable> Variables::holding(Address address) {
  const auto holds = [&](const Variable& variable) {
    return !variable.object.is_behind_descriptor() && variable.object.has_known_length() &&
           variable.object.extent().contains(address);
  };
  for (const CallFrame& frame : frames_) {
    if (!frame.memory.contains(address)) continue;
    for (const Variable& variable : locals(frame)) {
      if (holds(variable) && frame.memory.contains(variable.object.extent())) return variable;
    }
  }
  Module* module = the<Modules>().at(address);
  const Range symbol = module ? module->find_global(address) : Range{};
  if (symbol.empty()) return {};
  for (const Modules::Global& each : the<Modules>().globals()) {
    if (!symbol.contains(each.address) || !is_users(each.entry)) continue;
    Variable variable = global(each);
    const bool is_its_descriptor =
        variable.object.is_behind_descriptor() && each.address == symbol.start;
    if (holds(variable) || is_its_descriptor) return variable;
  }
  return {};
}

bool Variables::has_local(std::string_view name) const {
  const auto is_named = [&](Dwarf_Die entry) { return dwarf::name(entry) == name; };
  const auto declares = [&](Dwarf_Die scope) {
    return std::ranges::any_of(dwarf::children(scope), is_named);
  };
  return !frames_.empty() &&
         std::ranges::any_of(the<Modules>().scopes(frames_[0].caller), declares);
}

std::vector<Object> Variables::all() {
  std::vector<Object> found;
  for (const CallFrame& frame : frames_) {
    for (const Variable& variable : locals(frame)) found.push_back(variable.object);
  }
  for (const Modules::Global& each : the<Modules>().globals()) {
    if (is_users(each.entry)) found.push_back(global(each).object);
  }
  return found;
}

std::optional<Object> Variables::find(Address address, Range (*block_at)(Address),
                                      std::string_view line) {
  const std::vector<Object> variables = all();
  const std::set<std::string> named = words_in(line);
  for (const bool must_be_named : {true, false}) {
    Search search(address, block_at);
    for (const Object& variable : variables) {
      if (!must_be_named || named.contains(variable.path())) search.add_with_pointee(variable);
    }
    if (std::optional<Object> found = search.run()) return found;
  }
  return {};
}

}  // namespace ferry::sanitizer
