// Writes a simple struct's mapping as directives: the struct first, and then the arrays that kernels
// reach through it, which attaches them. That is right only if no link changes while it is mapped.
#include <llvm/ADT/STLExtras.h>

#include "checker/placement/plan/options.h"
#include "checker/placement/plan/schedule.h"

namespace ferry::placement {
namespace {

using TypeKind = ir::Type::Kind;

bool is_worth_sending(const Transfer& mapping, SymbolId array, const Schedule& schedule) {
  Line line{.motion = Motion::kSend};
  const Transfer send{mapping.site, mapping.step, whole_of(array, schedule.usage), mapping.need,
                      &line};
  const bool is_set = llvm::any_of(schedule.usage.flow.events, [&](const Event& event) {
    return !event.on_device && event.kind == Event::Kind::kWrite &&
           event.point < mapping.site.point &&
           event.targets.objects().intersects(send.datum.objects);
  });
  return is_set && is_needed_send(send, schedule);
}

// GCC's OpenMP aborts if it is to attach an array of no elements. An `if` would see to that, but
// `ferry check` would then take the array for one that may be missing.
bool can_attach(SymbolId array, const Usage& usage, const Names& names) {
  return names.unit.model == ir::Model::kOpenAcc ||
         !names.unit.may_be_built_by(ir::Compiler::kGcc) ||
         usage.sign_of_size(array, names.site.state) == Sign::kPositive;
}

std::optional<Part> part_for(const Link& link, const Transfer& transfer, const Schedule& schedule,
                             const Names& names) {
  const Usage& usage = schedule.usage;
  const Polynomial holder = Polynomial::symbol(transfer.datum.base) + link.offsets.sample;
  const Polynomial pointer = usage.flow.memory.load_pointer(transfer.site.state, holder);
  const std::optional<SymbolId> array = pointer.as_symbol();
  const bool maps = transfer.line->motion == Motion::kMap;
  if (!array || (maps && !usage.flow.symbols[*array].is_storage())) return std::nullopt;
  if (maps && !can_attach(*array, usage, names)) return std::nullopt;
  for (const Name& name : names.objects_at(holder)) {
    const ir::Type& type = names.type_of(name);
    if (name.members != 1 || name.is_call || name.has_subscript || name.is_reference ||
        name.route.variable != transfer.line->spelling.route.variable ||
        (type.kind != TypeKind::kPointer && type.kind != TypeKind::kDescriptor))
      continue;
    const std::int64_t size = usage.flow.pointers.program.type(type.element).size;
    std::optional<std::string> section =
        names.is_fortran() ? "" : whole_section(pointer, size, usage, names);
    if (!section && !maps) section = "[0:1]";
    if (!section) continue;
    const bool is_fortran_scalar = names.is_fortran() && type.size == ir::descriptor::kAxes;
    const std::optional<Guard> guard =
        is_fortran_scalar ? Guard() : guard_of_block(name.text, pointer, size, usage, names);
    if (!guard) continue;
    return Part{name.text + *section, maps && is_worth_sending(transfer, *array, schedule), *guard};
  }
  return std::nullopt;
}

bool spell_parts(Line& line, const Schedule& schedule, const report::Sources& sources) {
  const Usage& usage = schedule.usage;
  for (const Transfer& transfer : line.transfers) {
    const Names names(usage, sources, transfer.site);
    const ObjectId root = transfer.need->group->roots.find_first();
    const std::int64_t size = usage.flow.pointers.program.type(line.spelling.type).size;
    const bool has_compiler = !names.is_fortran() || names.unit.model == ir::Model::kOpenAcc;
    if (!has_compiler ||
        !usage.flow.symbols.are_equal(usage[root].births.front()->region->bytes, size))
      return false;
    if (line.motion == Motion::kMap && !line.copies) return false;
    std::vector<Part> parts;
    for (const Link& link : usage[root].links) {
      const std::optional<Part> part = part_for(link, transfer, schedule, names);
      if (!part) return false;
      parts.push_back(*part);
    }
    if (&transfer == &line.first()) line.parts = parts;
    if (!std::ranges::equal(parts, line.parts, {}, &Part::text, &Part::text)) return false;
    for (const auto& [own, other] : llvm::zip(line.parts, parts)) {
      own.copies |= other.copies;
      own.guard.add(other.guard);
    }
  }
  return true;
}

// Whether a link may be changed, or an array freed, between the mapping and the unmapping.
bool is_broken_while_mapped(const Transfer& mapping, const Schedule& schedule) {
  const auto by_transfer = [](const Transfer& other, Time) {
    return other.line->motion == Motion::kUnmap ? Verdict::kStop : Verdict::kGoOn;
  };
  const auto by_event = [&](const Event& event, Time) {
    const bool frees = event.kind == Event::Kind::kDeath &&
                       !event.targets.objects().intersects(mapping.need->group->roots);
    return frees || (event.kind == Event::Kind::kWrite && schedule.usage.changes_link(event))
               ? Verdict::kFound
               : Verdict::kGoOn;
  };
  return schedule.find_after(mapping, {by_transfer, by_event});
}

}  // namespace

void spell_structs(Schedule& schedule, const report::Sources& sources,
                   std::vector<Failure>& failures) {
  for (Line& line : schedule.lines) {
    if (line.is_dropped || line.group().how.mode != Mode::kStruct ||
        !line.first().datum.is_of_graph())
      continue;
    const bool is_life = line.motion == Motion::kMap || line.motion == Motion::kUnmap;
    const bool is_broken =
        line.motion == Motion::kMap && llvm::any_of(line.transfers, [&](const Transfer& mapping) {
          return is_broken_while_mapped(mapping, schedule);
        });
    if (is_life && !is_broken && spell_parts(line, schedule, sources)) continue;
    for (const Transfer& transfer : line.transfers)
      failures.push_back({transfer.need->group, transfer.need->event->span,
                          "directives cannot map it with its arrays"});
  }
}

}  // namespace ferry::placement
