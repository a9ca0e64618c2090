// Writes a datum as a clause or a call names it: `u[2:n]`, `u(:, j:j)`, or a root with its members.
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "checker/ir/build.h"
#include "checker/placement/naming/datum.h"

namespace ferry::placement {
namespace {

using Form = Datum::Form;
using TypeKind = ir::Type::Kind;
namespace word = ir::descriptor;

constexpr std::string_view kVectorData = "data()";

// A name through which some of a block can be reached.
struct View {
  Name name;
  Polynomial origin;  // the address of its first element
  ir::Id element = 0;
  std::optional<Polynomial> bytes;  // if the name alone says how many
  std::vector<Dimension> axes;      // in Fortran
  std::optional<Polynomial> holder;
};

std::optional<std::string> c_section(const Polynomial& offset, const Polynomial& bytes,
                                     std::int64_t size, const Symbols& symbols,
                                     const Names& names) {
  const std::optional<Polynomial> lower =
      size > 0 ? in_elements(offset, size, symbols) : std::nullopt;
  if (!lower || symbols.is_at_most(*lower, -1)) return std::nullopt;
  const std::optional<Polynomial> length = in_elements(bytes, size, symbols);
  const std::optional<std::string> first = length ? names.number(*lower) : std::nullopt;
  const std::optional<std::string> count = first ? names.number(*length) : std::nullopt;
  return count ? std::optional(fmt::format("[{}:{}]", *first, *count)) : std::nullopt;
}

// A struct may end in a flexible array, of which whole structs would leave out a part.
Polynomial in_whole_elements(const Polynomial& bytes, std::int64_t size, Symbols& symbols) {
  if (symbols.are_equal(bytes, size)) return size;
  if (in_elements(bytes, size, symbols) || !bytes.as_symbol()) return bytes;
  return symbols.operation(ir::Op::kDivide, bytes, size) * size;
}

bool aborts_on_no_elements(const ir::Unit& unit) {
  return unit.model == ir::Model::kOpenAcc && unit.may_be_built_by(ir::Compiler::kGcc);
}

// The least that a directive's length has to be.
Sign least_length(const ir::Unit& unit) {
  return aborts_on_no_elements(unit) ? Sign::kPositive : Sign::kNatural;
}

bool has_declared_pointer(SymbolId base, const Usage& usage) {
  const PointsTo& pointers = usage.flow.pointers;
  return llvm::any_of(usage.flow.symbols[base].holders, [&](const Polynomial& holder) {
    return llvm::any_of(usage.flow.symbols.targets_of(holder), [&](const Target& target) {
      const ir::Global* global = pointers.objects[target.object].global;
      return global && global->on_device;
    });
  });
}

// gfortran's OpenMP aborts once two empty arrays are mapped. `ferry check` sees through a test of the
// size only under OpenACC, and not for a component. A size of the default kind overflows at 2^31.
std::optional<Guard> guard_of_fortran_array(const std::string& name, bool may_be_empty,
                                            const Names& names) {
  Guard guard;
  if (!names.unit.may_be_built_by(ir::Compiler::kGcc)) return guard;
  if (may_be_empty && !names.can_test_shapes()) return std::nullopt;
  const bool tests_size = names.unit.model == ir::Model::kOpenAcc &&
                          !llvm::StringRef(name).contains('%') && names.sees_intrinsic("size");
  guard.add(tests_size ? "size(" + name + ", kind=8) > 0" : test_of_shape(name), may_be_empty);
  return guard;
}

// Empty, unless the name is that of a vector's elements.
std::string length_of(const Name& name) {
  llvm::StringRef text = name.text;
  return name.is_call && text.consume_back(kVectorData) ? text.str() + "size()" : "";
}

std::string as_int(const std::string& text) {
  return llvm::all_of(llvm::StringRef(text).ltrim('-'), llvm::isDigit) ? text : "int(" + text + ")";
}

class Speller {
 public:
  Speller(const Datum& datum, const Group& group, const Usage& usage, const Names& names)
      : datum_(datum),
        group_(group),
        usage_(usage),
        names_(names),
        symbols_(usage.flow.symbols),
        program_(usage.flow.pointers.program) {}

  std::optional<Spelling> spell() const;

 private:
  std::vector<View> views() const;
  void add_descriptor(View view, std::vector<View>& found) const;
  void add_pointer(View view, std::vector<View>& found) const;
  bool fits_clause(const Name& name) const;
  bool leaks_pointer(const View& view) const;
  bool is_loose_member(const View& view) const;
  bool may_be_empty(const View& view) const;
  bool may_be_null(const View& view) const;
  bool add_rounds(const Polynomial& count, Sign least, Guard& guard) const;
  std::optional<Guard> guard_of_section(const View& view) const;
  std::optional<Guard> guard_of(const View& view) const;
  bool shows_all(const View& view) const;
  std::optional<std::string> subscript(const View& view) const;
  std::optional<std::string> label(const View& view) const;
  std::optional<std::string> fortran_section(const View& view) const;
  std::optional<Spelling> member() const;
  std::optional<std::string> elements() const;
  std::optional<Spelling> root(const View& view) const;

  const Datum& datum_;
  const Group& group_;
  const Usage& usage_;
  const Names& names_;
  Symbols& symbols_;
  const ir::Program& program_;
};

void Speller::add_descriptor(View view, std::vector<View>& found) const {
  const ir::Type& type = names_.type_of(view.name);
  const Symbol& owner = *view.name.route.variable;
  Polynomial bytes = program_.type(type.element).size;
  if (bytes == 0) return;
  view.axes = dimensions_at(*view.holder, type, names_.site.state, usage_.flow.memory);
  for (const Dimension& axis : view.axes) {
    if (!symbols_.is_opaque(axis.stride) && !symbols_.are_equal(axis.stride, bytes)) return;
    bytes = symbols_.multiply(bytes, axis.extent);
  }
  if (view.name.members > 0 || !owner.activation ||
      !owner.activation->function().variables[owner.number].is_assumed_size)
    view.bytes = bytes;
  found.push_back(std::move(view));
}

// Neither a clause nor libferry takes a `void*`, so it is read as bytes.
void Speller::add_pointer(View view, std::vector<View>& found) const {
  if (!names_.sees_whole(view.element)) return;
  if (is_void(program_.type(view.element))) {
    view.name.text = "(char*)" + view.name.text;
    view.name.is_call = true;
  }
  found.push_back(std::move(view));
}

std::vector<View> Speller::views() const {
  std::vector<View> found;
  const Polynomial base = Polynomial::symbol(datum_.base);
  for (Name& name : names_.objects_at(base)) {
    const ir::Type& type = names_.type_of(name);
    if (name.is_number || !name.pointer.empty() || name.is_call ||
        type.kind == TypeKind::kDescriptor ||
        (name.has_subscript && !names_.is_fortran() &&
         symbols_[datum_.base].kind != Symbol::Kind::kVariable))
      continue;
    View view{std::move(name), base, type.kind == TypeKind::kArray ? type.element : 0, type.size};
    if (type.size == 0)
      view.bytes = view.name.route.steps.empty() ? symbols_[datum_.base].bytes : std::nullopt;
    for (const auto& [lower, upper] : type.bounds) view.axes.push_back({lower, upper - lower + 1});
    if (!view.name.has_subscript) found.push_back(std::move(view));
  }
  for (const Polynomial& holder : names_.holders_of(datum_.base)) {
    for (Name& name : names_.objects_at(holder)) {
      const ir::Type& type = names_.type_of(name);
      name.route.steps.emplace_back();
      View view{std::move(name),
                usage_.flow.memory.load_pointer(names_.site.state, holder),
                type.element,
                {},
                {},
                holder};
      if (type.kind == TypeKind::kDescriptor && !view.name.is_number)
        add_descriptor(std::move(view), found);
      else if (type.kind == TypeKind::kPointer && !names_.is_fortran() && !view.name.is_reference)
        add_pointer(std::move(view), found);
    }
  }
  // A pointer to a vector's elements is stale once they have moved.
  std::erase_if(found, [&](const View& view) {
    const Activation* owner =
        view.name.members == 0 ? view.name.route.variable->activation : nullptr;
    return !view.name.text.ends_with(kVectorData) &&
           usage_.moves(datum_.base, owner ? *owner->step : usage_.flow.steps.front());
  });
  std::ranges::stable_sort(found, {}, [](const View& view) {
    return std::tuple(view.name.is_call, view.name.has_subscript, view.name.members,
                      view.name.text.size(), view.name.text);
  });
  return found;
}

// gfortran 12 takes no component in an OpenMP clause. With OpenACC a component needs a runtime call,
// to which it would hand a copy of a pointer's data.
bool Speller::fits_clause(const Name& name) const {
  if (!names_.is_fortran() || name.members == 0 || !names_.unit.may_be_built_by(ir::Compiler::kGcc))
    return true;
  return names_.unit.model == ir::Model::kOpenAcc && !name.may_have_gaps;
}

// With a dummy or an automatic array, gfortran 12's `enter data` also maps a pointer on the stack, and
// never unmaps it. The descriptor that it maps goes stale if `move_alloc` or `=>` changes the host's.
bool Speller::leaks_pointer(const View& view) const {
  const Symbol& owner = *view.name.route.variable;
  if (!names_.is_fortran() || !names_.unit.may_be_built_by(ir::Compiler::kGcc) ||
      view.name.members > 0)
    return false;
  if (view.holder && llvm::any_of(symbols_[datum_.base].targets, [&](const Target& target) {
        return usage_.flow.pointers.objects[target.object].changes_hands;
      }))
    return true;
  if (!owner.activation) return false;
  const ir::Function& function = owner.activation->function();
  if (function.variables[owner.number].is_reference ||
      (view.holder && symbols_[datum_.base].kind == Symbol::Kind::kVariable))
    return true;
  return llvm::any_of(names_.holders_of(datum_.base), [&](const Polynomial& holder) {
    const Symbol* variable = holder.as_symbol() ? &symbols_[*holder.as_symbol()] : nullptr;
    return variable && variable->activation == owner.activation &&
           variable->number < function.parameters;
  });
}

// GCC 12 also points a mapped struct's member at the first element that an update names. In
// Fortran, an update of a component can undo an attachment.
bool Speller::is_loose_member(const View& view) const {
  if (view.name.members == 0 || !view.holder) return false;
  return !group_.is_graph || names_.is_fortran() || datum_.form == Form::kSection ||
         !usage_.changes_link({.targets = symbols_.targets_of(*view.holder), .size = 1});
}

bool Speller::may_be_empty(const View& view) const {
  if (length_of(view.name).empty())
    return usage_.sign_of_size(datum_.base, names_.site.state) != Sign::kPositive;
  return !Signs(symbols_, names_.site.state)
              .is_positive(names_.word(*view.holder, ir::kPointerSize));
}

// An empty vector may have no block.
bool Speller::may_be_null(const View& view) const {
  if (!length_of(view.name).empty()) return may_be_empty(view);
  return usage_.sign_of_size(datum_.base, names_.site.state) == Sign::kUnknown;
}

// Returns false if it needs a test that cannot be written.
bool Speller::add_rounds(const Polynomial& count, Sign least, Guard& guard) const {
  const bool may_fail = Signs(symbols_, names_.site.state).sign_of(count) < least;
  const std::optional<std::string> text = count.is_constant() ? std::nullopt : names_.number(count);
  if (text) guard.add(test_of_rounds(*text), may_fail);
  return text || !may_fail;
}

// A subscript in the name may mean nothing if the host's loop has no rounds.
std::optional<Guard> Speller::guard_of_section(const View& view) const {
  const Hull& hull = *datum_.hull;
  const std::int64_t size = program_.type(view.element).size;
  Guard guard;
  if (hull.counts.size() <= 1 && hull.length_tells) {
    const Sign least = view.name.has_subscript ? Sign::kPositive : least_length(names_.unit);
    const Polynomial length = in_elements(hull.bytes, size, symbols_).value_or(hull.bytes);
    return add_rounds(length, least, guard) ? std::optional(guard) : std::nullopt;
  }
  for (const Polynomial& count : llvm::reverse(hull.counts)) {
    if (!add_rounds(count, Sign::kPositive, guard)) return std::nullopt;
  }
  return guard;
}

std::optional<Guard> Speller::guard_of(const View& view) const {
  if (datum_.form == Form::kSection) return guard_of_section(view);
  Guard guard;
  const std::string length = length_of(view.name);
  if (!length.empty() && aborts_on_no_elements(names_.unit))
    guard.add(length + " > 0", may_be_empty(view));
  if (!length.empty() || (names_.is_fortran() ? view.axes.empty() : !view.holder)) return guard;
  const std::optional<Guard> own =
      guard_of_block(view.name.text, view.origin, program_.type(view.element).size, usage_, names_);
  // An absent argument has no size to ask for.
  const Symbol& owner = *view.name.route.variable;
  const bool may_be_absent =
      owner.activation && owner.activation->function().variables[owner.number].is_optional;
  return may_be_absent && own && own->may_fail() ? std::nullopt : own;
}

// Whether the name alone stands for all of the block, or for all that the pointer can reach of it.
bool Speller::shows_all(const View& view) const {
  if (!view.bytes) return false;
  if (const std::optional<Hull> block = usage_.block_of(datum_.base);
      block && contains({view.origin, *view.bytes}, *block, symbols_))
    return true;
  const Symbol& pointer = symbols_[datum_.base];
  if (pointer.kind != Symbol::Kind::kLoaded || view.origin != Polynomial::symbol(datum_.base) ||
      !view.holder)
    return false;
  const bool is_at_start = llvm::all_of(
      pointer.targets, [](const Target& target) { return target.offsets == Offsets(); });
  return is_at_start && llvm::all_of(llvm::enumerate(view.axes), [&](const auto& entry) {
           const std::optional<SymbolId> extent = entry.value().extent.as_symbol();
           const Polynomial source = pointer.operands[0] + word::kAxes + word::kExtent +
                                     static_cast<std::int64_t>(entry.index()) * word::kAxisSize;
           return *view.holder == pointer.operands[0] ||
                  (extent && symbols_[*extent].kind == Symbol::Kind::kLoaded &&
                   symbols_[*extent].operands[0] == source);
         });
}

// From the last axis on, each takes one subscript until the bytes are whole planes of it.
std::optional<std::string> Speller::fortran_section(const View& view) const {
  const std::int64_t size = program_.type(view.element).size;
  std::optional<Polynomial> offset =
      in_elements(symbols_.without_brackets(datum_.hull->start - view.origin), size, symbols_);
  const std::optional<Polynomial> length =
      in_elements(symbols_.without_brackets(datum_.hull->bytes), size, symbols_);
  if (!offset || !length || view.axes.empty()) return std::nullopt;
  std::vector<std::string> subscripts(view.axes.size(), ":");
  for (std::size_t axis = view.axes.size(); axis-- > 0;) {
    Polynomial stride = 1;
    for (const Dimension& inner : llvm::ArrayRef(view.axes).take_front(axis))
      stride = stride * symbols_.without_brackets(inner.extent);
    if (stride.is_unwieldy()) return std::nullopt;
    auto [index, within] = offset->divide(stride);
    if (within.is_constant() && within.constant_term() < 0)
      std::tie(index, within) = std::pair(index - 1, within + stride);
    auto [count, rest] = length->divide(stride);
    if (symbols_.are_equal(*length, stride)) std::tie(count, rest) = std::pair(1, 0);
    const bool is_last = symbols_.are_equal(within, 0) && symbols_.are_equal(rest, 0);
    if (!is_last && symbols_.estimate(*length) > symbols_.estimate(stride)) return std::nullopt;
    const Polynomial first = index + view.axes[axis].lower;
    const std::optional<std::string> from = names_.number(first);
    const std::optional<std::string> to = is_last ? names_.number(first + count - 1) : from;
    if (!from || !to) return std::nullopt;
    // gfortran takes a section of two dimensions for whole columns, so `u(4:4, 4:4)` would not do.
    subscripts[axis] = is_last ? *from + ":" + *to : *from;
    if (is_last) return fmt::format("({})", fmt::join(subscripts, ", "));
    offset = within;
  }
  return std::nullopt;
}

// One element is enough to find a mapping by, if the extent cannot be written.
std::optional<std::string> Speller::label(const View& view) const {
  if (!view.holder || names_.is_fortran())
    return view.bytes && view.origin == Polynomial::symbol(datum_.base) ? std::optional("")
                                                                        : std::nullopt;
  const std::int64_t size = program_.type(view.element).size;
  if (std::optional<std::string> whole = whole_section(view.origin, size, usage_, names_))
    return whole;
  return c_section(Polynomial::symbol(datum_.base) - view.origin, size, size, symbols_, names_);
}

std::optional<std::string> Speller::subscript(const View& view) const {
  if (const std::string length = length_of(view.name);
      !length.empty() && datum_.form != Form::kSection)
    return "[0:" + length + "]";
  if (datum_.form == Form::kLabel) return label(view);
  if (datum_.form == Form::kWhole && shows_all(view)) return "";
  if (names_.is_fortran())
    return datum_.form == Form::kSection ? fortran_section(view) : std::nullopt;
  if (view.element == 0) return std::nullopt;
  const std::int64_t size = program_.type(view.element).size;
  if (datum_.form == Form::kWhole) return whole_section(view.origin, size, usage_, names_);
  return c_section(datum_.hull->start - view.origin, datum_.hull->bytes, size, symbols_, names_);
}

// In a struct with attached pointers, libgomp 12's `target update` copies only whole words.
std::optional<Spelling> Speller::member() const {
  const bool is_in_words =
      datum_.size % ir::kPointerSize == 0 && llvm::all_of(datum_.targets, [](const Target& target) {
        return target.offsets.sample % ir::kPointerSize == 0 &&
               target.offsets.stride % ir::kPointerSize == 0;
      });
  if (!is_in_words && names_.unit.model == ir::Model::kOpenMp &&
      names_.unit.may_be_built_by(ir::Compiler::kGcc))
    return std::nullopt;
  for (const Name& name : names_.objects_at(datum_.hull->start)) {
    if (name.members > 0 && !name.is_call && !name.has_subscript && fits_clause(name) &&
        symbols_.are_equal(names_.type_of(name).size, datum_.hull->bytes))
      return Spelling{.name = name.text, .route = name.route, .may_fault = name.may_fault};
  }
  return std::nullopt;
}

// libferry's Fortran takes only default integers.
std::optional<std::string> Speller::elements() const {
  const Elements& values = datum_.elements;
  Polynomial first = values.first;
  std::string list;
  if (values.index_size != 0) {
    const std::vector<Name> entries = names_.objects_at(values.first);
    const auto entry = llvm::find_if(entries, [&](const Name& name) {
      return !name.array.empty() && names_.type_of(name).kind == TypeKind::kInteger &&
             names_.type_of(name).size == values.index_size;
    });
    if (entry == entries.end()) return std::nullopt;
    std::tie(list, first) = std::tie(entry->array, entry->index);
  }
  const std::optional<std::string> from = names_.number(first);
  const std::optional<std::string> rest =
      names_.number(names_.is_fortran() ? first + values.count - 1 : values.count);
  if (!from || !rest) return std::nullopt;
  if (!names_.is_fortran())
    return list.empty()
               ? fmt::format("ferry_range({}, {})", *from, *rest)
               : fmt::format("ferry_list({}, {})", first == 0 ? list : list + " + " + *from, *rest);
  if (list.empty()) return fmt::format("first={}, last={}", as_int(*from), as_int(*rest));
  const std::string section = fmt::format("{}({}:{})", list, *from, *rest);
  return "indices=" + (values.index_size == 4 ? section : as_int(section));
}

std::optional<Spelling> Speller::root(const View& view) const {
  const bool is_pointer = view.holder && !names_.is_fortran();
  const bool is_object = view.element == 0;
  Spelling spelling{.name = view.name.text,
                    .route = view.name.route,
                    .type = is_object ? view.name.type : view.element,
                    .rank = view.axes.size(),
                    .is_pointer = is_pointer,
                    .may_be_empty = is_pointer && may_be_null(view),
                    .may_fault = view.name.may_fault};
  const std::optional<Hull> block = usage_.block_of(datum_.base);
  if (!is_pointer && !shows_all(view)) return std::nullopt;
  const ir::Type& element = program_.type(view.element);
  if (is_pointer && (element.size == 0 || is_void(element))) return std::nullopt;
  if (const Polynomial start = block ? block->start : Polynomial::symbol(datum_.base);
      is_pointer && start != view.origin) {
    const std::optional<Polynomial> index =
        in_elements(start - view.origin, program_.type(view.element).size, symbols_);
    const std::optional<std::string> text = index ? names_.number(*index) : std::nullopt;
    if (!text) return std::nullopt;
    spelling.name = fmt::format("&{}[{}]", spelling.name, *text);
    spelling.is_pointer = spelling.may_be_empty = false;
  }
  if (is_object && !names_.is_fortran() && group_.how.mode == Mode::kLibrary)
    spelling.name = "&" + spelling.name;
  if (!datum_.is_of_members()) return spelling;
  const std::optional<std::string> picked = datum_.form == Form::kElements ? elements() : "";
  if (!picked || spelling.type != datum_.root_type) return std::nullopt;
  for (const Polynomial& count : datum_.elements.rounds) {
    // libferry takes a count of zero, and in Fortran any bounds.
    const Sign own = names_.is_fortran() ? Sign::kUnknown : Sign::kNatural;
    if (!add_rounds(count, count == datum_.elements.count ? own : Sign::kPositive, spelling.guard))
      return std::nullopt;
  }
  spelling.members = datum_.members;
  spelling.elements = *picked;
  return spelling;
}

std::optional<Spelling> Speller::spell() const {
  // What a library returns may be a handle, and only stand for the data.
  for (const Target& target : symbols_[datum_.base].targets) {
    if (usage_.flow.pointers.objects[target.object].kind == Object::Kind::kOpaque)
      return std::nullopt;
  }
  if (datum_.form == Form::kMember) return member();
  for (const View& view : views()) {
    if (datum_.is_of_graph()) {
      std::optional<Spelling> spelling = root(view);
      if (!spelling) continue;
      spelling->leaks_pointer = leaks_pointer(view);
      return spelling;
    }
    const std::optional<std::string> section =
        fits_clause(view.name) ? subscript(view) : std::nullopt;
    const std::optional<Guard> guard = section ? guard_of(view) : std::nullopt;
    if (!guard) continue;
    const Name& name = view.name;
    const bool is_far =
        name.is_call || name.has_subscript || name.members > 1 || name.text.starts_with('*');
    return Spelling{.name = name.text,
                    .subscript = *section,
                    .length = length_of(name),
                    .guard = *guard,
                    .route = name.route,
                    .type = view.element,
                    .needs_alias = is_far && view.holder && !names_.is_fortran(),
                    .is_pointer = view.holder.has_value(),
                    .may_be_empty = may_be_empty(view),
                    .may_fault = name.may_fault,
                    .has_subscript = name.has_subscript,
                    .leaks_pointer = leaks_pointer(view),
                    .is_loose_member = is_loose_member(view)};
  }
  return std::nullopt;
}

}  // namespace

bool is_void(const ir::Type& type) {
  return type.kind == TypeKind::kOther && type.size == 1;
}

std::optional<Polynomial> in_elements(Polynomial bytes, std::int64_t size, const Symbols& symbols) {
  for (;;) {
    const auto [quotient, remainder] = bytes.divide(size);
    if (remainder == 0) return quotient;
    const auto ids = remainder.symbols();
    const auto* const next = llvm::find_if(ids, [&](SymbolId id) {
      return symbols[id].definition && !symbols[id].definition->is_constant();
    });
    if (next == ids.end() || bytes.is_unwieldy()) return std::nullopt;
    bytes = bytes.substitute(*next, *symbols[*next].definition);
  }
}

std::optional<Spelling> spell(const Datum& datum, const Group& group, const Usage& usage,
                              const Names& names) {
  return Speller(datum, group, usage, names).spell();
}

std::optional<std::string> whole_section(const Polynomial& pointer, std::int64_t element_size,
                                         const Usage& usage, const Names& names) {
  Symbols& symbols = usage.flow.symbols;
  const std::optional<SymbolId> base = symbols.base_of(pointer);
  const std::optional<Hull> block = base ? usage.block_of(*base) : std::nullopt;
  if (!block || element_size == 0 || !symbols.difference(block->start, pointer))
    return std::nullopt;
  return c_section(block->start - pointer, in_whole_elements(block->bytes, element_size, symbols),
                   element_size, symbols, names);
}

// Where a length may be zero, it can only be negative if the allocation has failed. GCC's OpenMP
// takes that length, except to attach a declared pointer.
std::optional<Guard> guard_of_block(const std::string& name, const Polynomial& pointer,
                                    std::int64_t element_size, const Usage& usage,
                                    const Names& names) {
  Symbols& symbols = usage.flow.symbols;
  const SymbolId base = *symbols.base_of(pointer);
  const Sign sign = usage.sign_of_size(base, names.site.state);
  if (names.is_fortran()) return guard_of_fortran_array(name, sign != Sign::kPositive, names);
  Guard guard;
  if (!whole_section(pointer, element_size, usage, names)) return guard;
  const Hull block = *usage.block_of(base);
  const Polynomial count =
      *in_elements(in_whole_elements(block.bytes, element_size, symbols), element_size, symbols);
  const bool is_attached =
      names.unit.may_be_built_by(ir::Compiler::kGcc) && has_declared_pointer(base, usage);
  const Sign least = is_attached ? Sign::kPositive : least_length(names.unit);
  const bool is_null_if_bad = least != Sign::kPositive && block.start == pointer;
  if (!count.is_constant())
    guard.add(is_null_if_bad ? name : *names.number(count) + " > 0", sign < least);
  return guard;
}

}  // namespace ferry::placement
