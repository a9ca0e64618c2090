#include "checker/analysis/device/changes.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace ferry::analysis {
namespace {

using Kind = ir::Type::Kind;

ir::Id without_arrays(const ir::Program& program, ir::Id id) {
  while (program.type(id).kind == Kind::kArray) id = program.type(id).element;
  return id;
}

bool is_numbers(const ir::Program& program, ir::Id id) {
  const ir::Type& type = program.type(without_arrays(program, id));
  return type.size > 0 && (type.kind == Kind::kInteger || type.kind == Kind::kOther);
}

// Whether it ends in a flexible array member, and so is alone in its block.
bool is_open_ended(const ir::Program& program, const ir::Type& type) {
  return !type.members.empty() && program.type(type.members.back().type).kind == Kind::kArray &&
         program.type(type.members.back().type).size == 0;
}

// A pointer, a number or an array of numbers.
struct Leaf {
  ir::Id type = 0;
  Polynomial start;
};

// The leaf that holds the byte at `offset` in an array of `element`.
Leaf leaf_at(const Machine& machine, ir::Id element, const Polynomial& offset) {
  const ir::Program& program = machine.trace.program;
  Polynomial within = machine.symbols.fold(offset);
  for (ir::Id id = element;;) {
    if (is_numbers(program, id)) return {id, offset - within};
    id = without_arrays(program, id);
    const ir::Type& type = program.type(id);
    const bool is_open = is_open_ended(program, type);
    if (!is_open) within = within.divide(type.size).remainder;
    if (!within.is_constant()) return {};
    if (type.kind == Kind::kPointer) return {id, offset - within};
    const auto holds = [&](const ir::Type::Member& member) {
      const std::int64_t at = within.constant_term() - member.offset;
      return at >= 0 &&
             (at < program.type(member.type).size || (is_open && &member == &type.members.back()));
    };
    if (llvm::count_if(type.members, holds) != 1) return {};  // as in a union
    const ir::Type::Member& member = *llvm::find_if(type.members, holds);
    within = within - member.offset;
    id = member.type;
  }
}

class TypeFinder {
 public:
  explicit TypeFinder(const Machine& machine)
      : machine_(machine), program_(machine.trace.program) {}

  std::map<ObjectId, ir::Id> find(const Value& root, ir::Id type) {
    for (waiting_ = {{root, type}}; !waiting_.empty();) {
      const auto [pointer, pointee] = waiting_.back();
      waiting_.pop_back();
      if (pointer.is_address()) visit(pointer, without_arrays(program_, pointee));
    }
    return std::move(types_);
  }

 private:
  bool fills_block(const Value& pointer, ir::Id id) const {
    const ir::Type& type = program_.type(id);
    const Polynomial start = machine_.symbols.fold(pointer.number);
    // One that counts from 1 points before its block.
    if (is_numbers(program_, id)) return start.is_constant() && start.constant_term() <= 0;
    if (is_open_ended(program_, type)) return start == 0;
    const Polynomial size = machine_.symbols.fold(machine_.look(pointer.object).size.value_or(0));
    return type.size > 0 && start.divide(type.size).remainder == 0 &&
           size.divide(type.size).remainder == 0;
  }

  void visit(Value pointer, ir::Id id) {
    const ir::Variable* variable = machine_.trace.objects[pointer.object].variable;
    const ir::Id declared = variable ? without_arrays(program_, variable->type) : 0;
    if (program_.type(declared).kind == Kind::kRecord) {
      id = declared;
      pointer.number = 0;
    }
    const bool fills = fills_block(pointer, id);
    ir::Id& known = types_.try_emplace(pointer.object, fills ? id : 0).first->second;
    if (is_numbers(program_, known) && (!fills || id != known)) known = 0;
    if (is_numbers(program_, id) || !seen_.emplace(pointer.object, id).second) return;

    const auto follow = [&](const Polynomial& slot, const Value& value) {
      if (!value.is_address()) return;
      const Polynomial offset = fills ? slot : machine_.symbols.fold(slot - pointer.number);
      const bool is_inside = offset.is_constant() && offset.constant_term() >= 0 &&
                             offset.constant_term() < program_.type(id).size;
      const ir::Type& link =
          program_.type(fills || is_inside ? leaf_at(machine_, id, offset).type : 0);
      waiting_.emplace_back(value, link.kind == Kind::kPointer ? link.element : 0);
    };
    const Contents& contents = machine_.look(pointer.object).contents;
    for (const auto& [offset, cell] : contents.cells) follow(offset, cell.value);
    for (const Contents::Spread& spread : contents.spreads)
      follow(spread.region.start, spread.value);
  }

  const Machine& machine_;
  const ir::Program& program_;
  std::vector<std::pair<Value, ir::Id>> waiting_;
  std::set<std::pair<ObjectId, ir::Id>> seen_;
  std::map<ObjectId, ir::Id> types_;
};

}  // namespace

std::map<ObjectId, ir::Id> element_types(const Machine& machine, const Value& root, ir::Id type) {
  return TypeFinder(machine).find(root, type);
}

bool holds_pointers(const ir::Program& program, ir::Id id) {
  const ir::Type& type = program.type(without_arrays(program, id));
  return type.kind == Kind::kPointer ||
         llvm::any_of(type.members, [&](const ir::Type::Member& member) {
           return holds_pointers(program, member.type);
         });
}

std::optional<Region> changed_by(const Machine& machine, const Mapping& mapping,
                                 const Region& written) {
  const ir::Program& program = machine.trace.program;
  if (is_numbers(program, mapping.element_type)) return mapping.region;
  if (!written.is_bounded()) return std::nullopt;
  const Leaf leaf = leaf_at(machine, mapping.element_type, written.start);
  const ir::Type& type = program.type(leaf.type);
  if (type.kind != Kind::kArray) return written;
  if (type.size == 0)
    return mapping.region.is_exact() ? Region{leaf.start, mapping.region.end() - leaf.start}
                                     : written;
  const Prover prover = machine.prover();
  // What looks like one later element may be the rest of a derived struct.
  if (written.repeats.empty() && !prover.less(leaf.start, program.type(mapping.element_type).size))
    return written;
  Region arrays{leaf.start, type.size};
  if (prover.less(arrays.end(), written.start + written.size)) return written;
  for (const Region::Repeat& repeat : written.repeats) {
    if (prover.at_most(type.size, repeat.stride)) arrays.repeats.push_back(repeat);
  }
  return arrays.repeats.empty() ? arrays : arrays.at_best(written.precision);
}

}  // namespace ferry::analysis
