#include "checker/frontend/flang/clause_items.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/frontend/models/members.h"
#include "checker/frontend/nvidia_options.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Action;
using ir::Node;
using ir::Op;
using ir::Scalar;
using Spacing = Place::Spacing;

constexpr std::size_t kDeepestComponent = 6;

bool is_allocatable(const Symbol& symbol) {
  return symbol.is_allocatable;
}

ir::Item named(FunctionBuilder& builder, const Place& data, ir::Item item) {
  if (!item.span) item.span = data.span;
  const std::string own_name = builder.unit.spelling(*data.symbol);
  const bool is_written = !item.implicit || data.is_component;
  if (item.name.empty())
    item.name = is_written ? builder.source.text(data.name, own_name) : own_name;
  item.type = builder.types.id_of(data.type);
  item.element_size = builder.types.size_of(data.type);
  return item;
}

void describe_section(const Place& data, ir::Item& item) {
  item.shape = data.is_whole ? ir::Shape::kWhole : ir::Shape::kSection;
  item.axes = data.whole_axes;
  item.address = data.address;
  item.bytes = bytes_spanned(data);
  // An object whose type is not known may be larger than its declaration says.
  if (data.type.is_polymorphic && data.whole_axes.empty() && data.element_size.op == Op::kOtherwise)
    item.bytes = ir::make(Op::kOtherwise, data.element_size[0],
                          ir::add(data.element_size[0], data.element_size[1]));
  if (data.spacing > Spacing::kRun && item.bytes.op != Op::kUnknown) {
    item.address = each_element(data);
    item.bytes = data.element_size;
  }
  if (data.is_whole || data.whole_axes.empty()) return;
  item.lower = ir::subtract(data.address, data.origin);
  item.subscript = {data.span.file, data.name.end, data.span.end, data.span.in_macro};
}

// OpenMP maps a derived type's allocatable components along with it. GCC does not before 15.
// NVIDIA's OpenACC does with -gpu=deepcopy.
void add_components(FunctionBuilder& builder, const Place& owner, const ir::Item& whole,
                    std::size_t depth, std::vector<ir::Item>& items) {
  if (!builder.types.has_component(owner.type, is_allocatable) || depth == kDeepestComponent ||
      owner.is_assumed_size())
    return;
  const Node address = each_element(owner);
  for (const auto& [symbol, offset] : builder.types.components(*owner.type.derived)) {
    if (symbol->is_pointer || symbol->kind != Symbol::Kind::kVariable) continue;
    Place part = builder.place(*symbol, {ir::add(address, ir::constant(offset))}, whole.span);
    ir::Item item = whole;
    item.name += "%" + symbol->name;
    if (symbol->is_allocatable) {
      part.address = load_word(part.descriptor, 0, Scalar::kAddress);
      item.shape = ir::Shape::kWhole;
      item.provisional = true;
      item.only_if_present |= item.action == Action::kUpdate || item.must_be_present;
      item.must_be_present = item.maps_holder = false;
      item.address = part.address;
      item.bytes = bytes_spanned(part);
      item.holder = part.descriptor;
      item.lower = {};
      item.axes.clear();
      item.subscript = {};
      item.type = builder.types.id_of(part.type);
      items.push_back(item);
    }
    if (part.type.derived != owner.type.derived)
      add_components(builder, part, item, depth + 1, items);
  }
}

bool allocates(const Tree& code, const Symbol& variable) {
  return llvm::any_of(code.find_all("Allocation"),
                      [&](const Tree* allocation) { return (*allocation)[0].symbol == &variable; });
}

void collect_counters(const Tree& code, std::vector<const Symbol*>& counters) {
  const Tree* bounds = code.is("NonLabelDoStmt") ? code.child("LoopBounds") : nullptr;
  if (bounds && (*bounds)[0].symbol && !(*bounds)[0].symbol->is_in_block)
    counters.push_back((*bounds)[0].symbol);
  for (const Tree& part : code.children) {
    if (!part.is("Expr")) collect_counters(part, counters);
  }
}

}  // namespace

Place place_of(FunctionBuilder& builder, const Entry& entry) {
  return entry.designator ? builder.place(*entry.designator)
                          : builder.place(*entry.root, entry.span);
}

ir::Item spelled(const FunctionBuilder& builder, ir::Item meaning, const Clause& clause) {
  meaning.clause = builder.source.span(*clause.tree);
  meaning.keyword = builder.source.first_word(meaning.clause);
  meaning.alone_in_clause = clause.entries.size() == 1;
  return meaning;
}

std::vector<ir::Item> data_items(FunctionBuilder& builder, const Place& data, ir::Item meaning) {
  if (data.symbol->kind != Symbol::Kind::kVariable && data.symbol->kind != Symbol::Kind::kAssociate)
    return {};
  ir::Item item = named(builder, data, std::move(meaning));
  if (builder.unit.is_device_array(*data.symbol)) {
    item.address = ir::unknown(Scalar::kAddress).because(ir::Reason::kManaged);
    return {item};
  }
  const bool is_openmp = builder.unit.unit.model == ir::Model::kOpenMp;
  if (is_openmp && builder.unit.has_mapper(data.type)) {
    item.address = ir::make(Op::kEscape, data.address);
    return {item};
  }
  if (data.is_whole && data.is_assumed_size()) {
    item.shape = ir::Shape::kPointer;
    item.axes = data.axes;
    item.address = data.descriptor;
    item.bytes = ir::constant(ir::kPointerSize);
    item.pointee = data.address;
    return {item};
  }
  describe_section(data, item);
  if (builder.unit.offloading.extends_elements && data.axes.empty() && !data.whole_axes.empty())
    extend_from_start(item, data.origin, builder.unit.unit.language);
  if (data.symbol->shape == Symbol::Shape::kDeferred && !data.is_borrowed) {
    item.holder = data.descriptor;
    item.descriptor_size = descriptor_size(data.whole_axes.size());
    item.maps_holder = is_openmp && data.is_component && item.action == Action::kMap;
  }
  if (item.action == Action::kAttach) item.bytes = {};
  const bool is_member_array =
      data.is_component && !is_described(*data.symbol) && !data.whole_axes.empty();
  if (is_member_array && !data.is_whole && data.spacing <= Spacing::kRun)
    item.array_size = builder.types.storage_size(*data.symbol);
  std::vector<ir::Item> items{item};
  if (is_openmp || builder.unit.offloading.copies_deeply)
    add_components(builder, data, item, 0, items);
  return items;
}

void note_mapped(OpenDirective& open, const Entry& entry) {
  // Only the variable's own bytes count. Going through a pointer leaves them behind.
  for (const Tree* part = entry.designator; part && !part->children.empty(); part = &(*part)[0]) {
    const Symbol* member = part->is("StructureComponent") ? (*part)[1].symbol : nullptr;
    if (member && member->shape == Symbol::Shape::kDeferred) return;
  }
  open.mapped.insert(entry.root);
}

Binding substitute(FunctionBuilder& builder, const Place& data, const Binding& outside,
                   ir::Item meaning, std::vector<ir::Item>& items) {
  const Symbol& variable = *data.symbol;
  // A copy of a pointer leads to the same data.
  if (meaning.action == Action::kPrivate && variable.is_pointer && meaning.to_device)
    meaning.action = Action::kLookUp;
  ir::Item& item = items.emplace_back(named(builder, data, std::move(meaning)));
  item.address = data.address;
  if (item.action != Action::kPrivate) {
    const bool is_c_pointer =
        variable.type.category == Category::kAddress && !is_aggregate(variable) && !item.implicit;
    if (is_c_pointer) item.address = ir::load_pointer(data.address).at(data.span);
    item.variable = builder.add_variable({.is_reference = true});
    const Node storage = ir::local(item.variable);
    if (is_c_pointer) return {storage};
    const Node address = load_word(storage, 0, Scalar::kAddress);
    return is_described(variable) ? Binding{outside.address, address} : Binding{address};
  }
  const bool copies_elements = is_described(variable) && !variable.is_pointer && !item.indirect;
  item.indirect = false;
  item.type =
      copies_elements ? builder.types.array_of(variable.type) : builder.types.id_of(variable);
  item.bytes = copies_elements || !is_described(variable)
                   ? bytes_spanned(data)
                   : ir::constant(builder.types.storage_size(variable));
  if (is_described(variable) && !copies_elements) item.address = data.descriptor;
  item.variable = builder.add_variable({.name = item.name, .type = item.type});
  return copies_elements ? Binding{outside.address, ir::local(item.variable)}
                         : Binding{ir::local(item.variable)};
}

void Substitutes::add(const Entry& entry, ir::Item meaning) {
  const Symbol& variable = *entry.root;
  if (bindings_.contains(&variable) ||
      (variable.kind != Symbol::Kind::kVariable && variable.kind != Symbol::Kind::kAssociate))
    return;
  if (entry.designator && entry.designator->find("StructureComponent")) {
    const Place part = place_of(builder_, entry);
    if (meaning.action == Action::kLookUp && part.descriptor) {
      meaning.span = entry.span;
      return items_.push_back(
          member_look_up(std::move(meaning), part.descriptor, builder_.add_variable({})));
    }
    // Only a part of a variable is named, so all that can be done is to stop following it.
    items_.push_back({.action = Action::kLookUp,
                      .address = ir::make(Op::kEscape, part.address),
                      .variable = builder_.add_variable({})});
    return;
  }
  if (meaning.name.empty()) meaning.name = builder_.unit.spelling(variable);
  const auto describe = [&] {
    const Binding outside = builder_.binding_of(variable);
    bindings_[&variable] = substitute(builder_, builder_.place(variable, outside, entry.span),
                                      outside, std::move(meaning), items_);
  };
  const bool needs_original =
      meaning.action != Action::kPrivate || meaning.to_device || meaning.to_host;
  needs_original ? describe() : builder_.without_capturing(describe);
}

void Substitutes::add_all(const Pragma& pragma, const Clause& clause, const ir::Item& meaning) {
  for (const Entry& entry : clause.entries) {
    ir::Item item = spelled(builder_, meaning, clause);
    // What the body allocates for itself needs a descriptor of its own, and no copy of the data.
    item.indirect =
        entry.root->is_allocatable && !item.to_device && allocates(pragma.tree, *entry.root);
    item.implicit |= item.indirect;
    add(entry, std::move(item));
  }
}

void Substitutes::add_reduction(const Entry& entry) {
  if (is_aggregate(*entry.root)) return;
  add(entry, {.action = Action::kPrivate,
              .to_device = true,
              .to_host = true,
              .implicit = true,
              .private_to_iteration = true});
}

void Substitutes::add_counters(const Tree& code, const Pragma& pragma) {
  std::vector<const Symbol*> counters;
  collect_counters(code, counters);
  for (const Symbol* counter : counters) {
    const bool is_shared = llvm::any_of(pragma.clauses, [&](const Clause& clause) {
      return std::ranges::find(clause.entries, counter, &Entry::root) != clause.entries.end();
    });
    if (!is_shared && !is_aggregate(*counter))
      add({counter, nullptr, pragma.span},
          {.action = Action::kPrivate, .implicit = true, .private_to_iteration = true});
  }
}

void Substitutes::move_into(OpenDirective& open) {
  llvm::append_range(open.directive.items, std::exchange(items_, {}));
  for (const auto& [variable, binding] : std::exchange(bindings_, {}))
    open.bindings[variable] = binding;
}

}  // namespace ferry::frontend::fortran
