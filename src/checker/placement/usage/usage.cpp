#include "checker/placement/usage/usage.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

#include "checker/ir/build.h"
#include "checker/placement/limits.h"

namespace ferry::placement {
namespace {

using Kind = Event::Kind;

std::vector<PointId> points_of(const std::vector<const Event*>& events,
                               std::optional<Kind> kind = std::nullopt) {
  std::vector<PointId> points;
  for (const Event* event : events) {
    if (!kind || event->kind == kind) points.push_back(event->point);
  }
  return points;
}

// Those of the events that can be of no other object.
std::set<PointId> sure_points(const std::vector<const Event*>& events) {
  std::set<PointId> points;
  for (const Event* event : events) {
    if (event->targets.size() == 1 && !event->is_perhaps) points.insert(event->point);
  }
  return points;
}

// `malloc` answers a negative size with a null pointer, and the program goes on. `new` throws, and
// Fortran makes an empty array.
Sign sign_at(const Event& birth, const Flow& flow, const report::Sources& sources) {
  const Sign sign = Signs(flow.symbols, birth.state).sign_of(birth.region->bytes);
  if (sign != Sign::kUnknown) return sign;
  const bool is_c_block =
      flow.symbols[*birth.base].kind == Symbol::Kind::kBlock && birth.span &&
      flow.pointers.program.reader_of(birth.span.file).language == ir::Language::kC;
  if (!is_c_block) return Sign::kNatural;
  const llvm::StringRef text = sources.text(birth.span);
  const bool throws =
      (text.starts_with("new ") && !text.contains("nothrow")) || text.starts_with("std::make_");
  return throws ? Sign::kNatural : Sign::kUnknown;
}

}  // namespace

Usage::Usage(Flow& flow, const report::Sources& sources) : flow(flow) {
  find_device_changes(sources);
  for (const Event& event : flow.events) {
    if (!event.is_use() || event.is_copied) continue;
    for (const Target& target : event.targets) {
      if (!flow.pointers.objects[target.object].needs_no_mapping) tracked.set(target.object);
    }
  }
  for (const Event& event : flow.events) gather(event);
  for (auto& [object, facts] : facts_) {
    const ir::Global* global = flow.pointers.objects[object].global;
    facts.is_declared = global && global->on_device;
    if (global && global->is_linked && !global->on_device) find_declarations(*global, facts);
    for (const Event* birth : facts.births)
      facts.size = std::min(facts.size, sign_at(*birth, flow, sources));
    study_life(object, facts);
    flood(object, facts);
  }
  for (const Event& write : flow.events) {
    if (write.on_device || write.kind != Kind::kWrite || write.is_static_value) continue;
    for (const ObjectId object : tracked_of(write.targets))
      facts_[object].is_set_up_by_host |= !facts_[object].after_use[write.point];
  }
}

// The front ends lower some of these to nothing, so they are known by their text.
void Usage::find_device_changes(const report::Sources& sources) {
  static const llvm::Regex changes_device(
      R"((acc_(init|shutdown|set_device_num|set_device_type)|omp_set_default_device|cudaSetDevice) *\(|[ $]acc +(init|shutdown|set +device))",
      llvm::Regex::IgnoreCase);
  std::map<ir::Span, bool> known;
  for (const Step& step : flow.steps) {
    if (!step.before || step.has_statements ||
        step.before->position.edge != Position::Edge::kBefore)
      continue;
    const ir::Span& span = step.before->position.statement;
    const auto [entry, is_new] = known.try_emplace(span);
    if (is_new) entry->second = changes_device.match(sources.text(span));
    if (!entry->second) continue;
    device_changes.push_back({.point = step.first, .step = &step, .span = span});
    if (flow.kernels.empty() || step.first < flow.kernels.front().site.point)
      device_choice = &device_changes.back();
  }
}

void Usage::gather(const Event& event) {
  for (const Target& target : event.targets) {
    if (!tracked.test(target.object)) continue;
    Facts& facts = facts_[target.object];
    if (event.is_use()) facts.uses.push_back(&event);
    if (event.is_use() && event.kind == Kind::kRead)
      facts.device_reads.insert({target, event.size});
    if (event.is_use() && event.kind == Kind::kWrite)
      facts.device_writes.insert({target, event.size});
    if (event.on_device) continue;
    if (event.kind == Kind::kBirth) facts.births.push_back(&event);
    if (event.kind == Kind::kMove) facts.moves.push_back(event.point);
    if (event.kind == Kind::kDeath) facts.deaths.push_back(&event);
    if (event.kind <= Kind::kWrite) host_accesses_[target.object].push_back(event.point);
  }
  if (event.kernel && event.kind == Kind::kRead &&
      (event.is_pointer || event.size > ir::kPointerSize))
    find_links(event);
}

void Usage::find_links(const Event& read) {
  for (const Target& target : read.targets) {
    if (!tracked.test(target.object)) continue;
    std::vector<Link>& links = facts_[target.object].links;
    const Object& object = flow.pointers.objects[target.object];
    // Code that is not followed may have put any pointer there.
    if (object.has_escaped && read.is_pointer &&
        std::ranges::find(links, target.offsets, &Link::offsets) == links.end())
      links.push_back({target.offsets, flow.pointers.unknown_pointer()});
    for (const Object::Cell& cell : object.cells) {
      if (may_overlap(cell.offsets, ir::kPointerSize, target.offsets, read.size) &&
          cell.value.objects().intersects(tracked) &&
          std::ranges::find(links, cell.offsets, &Link::offsets) == links.end())
        links.push_back({cell.offsets, cell.value});
    }
  }
}

// Only its own function can name it. In Fortran, the declarations end at the opening.
void Usage::find_declarations(const ir::Global& global, Facts& facts) const {
  const ir::Span& name = global.variable.span;
  for (const Step& step : flow.steps) {
    if (!step.after || step.has_statements ||
        !step.after->activation->function().declaration.contains(name))
      continue;
    const ir::Function& function = step.after->activation->function();
    const Position& position = step.after->position;
    const bool is_fortran = flow.pointers.program.unit(function.unit).language != ir::Language::kC;
    if (is_fortran ? position.edge != Position::Edge::kOpening || name.end > position.offset()
                   : position.edge != Position::Edge::kAfter || !position.statement.contains(name))
      continue;
    Event& passing = facts.declarations.emplace_back(*facts.births.front());
    passing.point = step.last;
    passing.step = &step;
  }
}

// It is single if no birth can follow another without a death between.
void Usage::study_life(ObjectId object, Facts& facts) const {
  const llvm::BitVector alive = reached(points_of(facts.births), false, sure_points(facts.deaths));
  facts.is_single =
      !facts.births.empty() && !flow.pointers.objects[object].has_escaped &&
      llvm::none_of(facts.births, [&](const Event* birth) { return alive[birth->point]; });
  facts.is_born_once = facts.is_single && facts.births.size() == 1 &&
                       loops_around(facts.births.front()->step).empty();
}

void Usage::flood(ObjectId object, Facts& facts) const {
  const std::set<PointId> births =
      facts.is_single ? sure_points(facts.births) : std::set<PointId>();
  facts.after_write = reached(points_of(facts.uses, Kind::kWrite), false, births);
  facts.after_use = reached(points_of(facts.uses), false, births);
  std::vector<PointId> needs = points_of(facts.uses);
  if (const auto accesses = host_accesses_.find(object); accesses != host_accesses_.end())
    llvm::copy_if(accesses->second, std::back_inserter(needs),
                  [&](PointId point) { return facts.after_write[point]; });
  facts.before_use = reached(std::move(needs), true, births);
}

llvm::BitVector Usage::reached(std::vector<PointId> starts, bool goes_back,
                               const std::set<PointId>& stops) const {
  llvm::BitVector seen(flow.points.size());
  while (!starts.empty()) {
    const Point& point = flow.points[starts.back()];
    starts.pop_back();
    for (const PointId next : goes_back ? point.previous : point.next) {
      if (seen[next]) continue;
      seen.set(next);
      if (flow.points[next].events.empty() || !stops.contains(next)) starts.push_back(next);
    }
  }
  return seen;
}

bool Usage::is(llvm::BitVector Facts::* when, const ObjectSet& objects, PointId point) const {
  for (const ObjectId object : objects) {
    if ((facts_.at(object).*when)[point]) return true;
  }
  return false;
}

bool Usage::device_touches(Writes Facts::* how, const Targets& targets, std::int64_t size) const {
  return llvm::any_of(targets, [&](const Target& target) {
    return tracked.test(target.object) &&
           llvm::any_of(facts_.at(target.object).*how, [&](const Write& use) {
             return may_overlap(use.target.offsets, use.size, target.offsets, size);
           });
  });
}

bool Usage::has_links(const ObjectSet& objects) const {
  for (const ObjectId object : objects) {
    if (!facts_.at(object).links.empty()) return true;
  }
  return false;
}

bool Usage::changes_link(const Event& write) const {
  return llvm::any_of(write.targets, [&](const Target& target) {
    return tracked.test(target.object) &&
           llvm::any_of(facts_.at(target.object).links, [&](const Link& link) {
             return may_overlap(link.offsets, ir::kPointerSize, target.offsets, write.size);
           });
  });
}

bool Usage::are_single(const ObjectSet& objects) const {
  for (const ObjectId object : objects) {
    if (!facts_.at(object).is_single) return false;
  }
  return true;
}

std::optional<SymbolId> Usage::sole_instance(ObjectId object) const {
  const Facts& facts = facts_.at(object);
  return facts.is_single && facts.births.size() == 1 ? facts.births.front()->base : std::nullopt;
}

bool Usage::moves(SymbolId base, const Step& within) const {
  return llvm::any_of(flow.symbols[base].targets, [&](const Target& target) {
    return tracked.test(target.object) &&
           llvm::any_of(facts_.at(target.object).moves,
                        [&](PointId point) { return within.holds(point); });
  });
}

// A pointer that is swapped among blocks of one size has that size, whichever it leads to.
std::optional<Hull> Usage::block_of(SymbolId base) const {
  const Symbol& pointer = flow.symbols[base];
  if (moves(base, flow.steps.front())) return std::nullopt;
  if (pointer.is_storage())
    return pointer.bytes ? std::optional(Hull{Polynomial::symbol(base), *pointer.bytes})
                         : std::nullopt;
  std::optional<Hull> common;
  for (const Target& target : pointer.targets) {
    if (!tracked.test(target.object) || !target.offsets.is_exact()) return std::nullopt;
    const Facts& facts = facts_.at(target.object);
    for (const Event* birth : facts.births) {
      const std::vector<const Step*> loops = loops_around(birth->step);
      if (!loops.empty() && flow.symbols.since(birth->region->bytes) >= loops.back()->start)
        return std::nullopt;
      const Hull block{Polynomial::symbol(base) - target.offsets.sample, birth->region->bytes};
      if (common &&
          (common->start != block.start || !flow.symbols.are_equal(common->bytes, block.bytes)))
        return std::nullopt;
      if (!common) common = block;
    }
    if (facts.births.empty()) return std::nullopt;
  }
  return common;
}

Sign Usage::sign_of_size(SymbolId base, State state) const {
  Sign at_birth = Sign::kPositive;
  for (const ObjectId object : tracked_of(flow.symbols[base].targets))
    at_birth = std::min(at_birth, facts_.at(object).size);
  const std::optional<Hull> block = at_birth == Sign::kPositive ? std::nullopt : block_of(base);
  return block ? std::max(at_birth, Signs(flow.symbols, state).sign_of(block->bytes)) : at_birth;
}

double Usage::estimate_bytes(const ObjectSet& objects) const {
  double total = 0;
  for (const ObjectId object : objects) {
    const Facts& facts = facts_.at(object);
    if (facts.births.empty()) continue;
    const Event& birth = *facts.births.front();
    const double least = facts.moves.empty() ? 0 : limits::kUnknownNumber * ir::kPointerSize;
    total += std::max(flow.symbols.estimate(birth.region->bytes), least) *
             (facts.is_single ? 1 : std::max(birth.step->frequency, 1.0));
  }
  return total;
}

}  // namespace ferry::placement
