#include "checker/placement/plan/schedule.h"

#include <llvm/ADT/STLExtras.h>

namespace ferry::placement {
namespace {

using Form = Datum::Form;

// Whether the guard of `outer`, which contains `inner`, holds whenever that is not empty.
bool runs_whenever(const Hull& outer, const Hull& inner, const Symbols& symbols) {
  if (outer.length_tells) return true;
  Signs signs(symbols);
  for (const Polynomial& count : inner.counts) signs.assume_positive(count);
  return llvm::all_of(outer.counts,
                      [&](const Polynomial& count) { return signs.is_positive(count); });
}

// Whether another graph than the root's may be the one that holds the datum, as after `a = b`.
bool may_hang_elsewhere(const Datum& datum, SymbolId root, const Usage& usage) {
  const ObjectSet own =
      usage.flow.pointers.reachable_from(usage.flow.symbols[root].targets.objects());
  for (const ObjectId holder : usage.tracked - own) {
    if (llvm::any_of(usage[holder].links, [&](const Link& link) {
          return link.value.objects().intersects(datum.objects);
        }))
      return true;
  }
  return false;
}

}  // namespace

Schedule::Schedule(Lines& lines, const Usage& usage) : lines(lines), usage(usage) {
  for (const Line& line : lines) {
    for (const Transfer& transfer : line.transfers)
      by_point_[transfer.site.point].push_back(&transfer);
  }
}

llvm::ArrayRef<const Transfer*> Schedule::at(PointId point) const {
  const auto found = by_point_.find(point);
  return found == by_point_.end() ? llvm::ArrayRef<const Transfer*>()
                                  : llvm::ArrayRef(found->second);
}

// At the start's own point, lines of the same motion count as both earlier and later.
bool Schedule::find(const Transfer& start, const Visitor& visitor, bool goes_back) const {
  const auto visit_transfers = [&](PointId point, Time horizon, bool is_start) {
    std::vector<const Transfer*> here = at(point);
    std::ranges::stable_sort(here, [&](const Transfer* left, const Transfer* right) {
      return goes_back ? left->line->motion > right->line->motion
                       : left->line->motion < right->line->motion;
    });
    for (const Transfer* other : here) {
      const bool is_passed = goes_back ? other->line->motion > start.line->motion
                                       : other->line->motion < start.line->motion;
      if (other->line->is_dropped || (is_start && (other->line == start.line || is_passed)) ||
          !other->datum.objects.intersects(start.datum.objects))
        continue;
      if (const Verdict verdict = visitor.transfer(*other, horizon); verdict != Verdict::kGoOn)
        return verdict;
    }
    return Verdict::kGoOn;
  };
  const auto visit = [&](PointId point, Time horizon) {
    if (point == 0) return visitor.at_start;
    if (visitor.ends && visitor.ends(point, horizon)) return Verdict::kStop;
    for (const Event* event : usage.flow.points[point].events) {
      const bool is_relevant = llvm::any_of(event->targets, [&](const Target& target) {
        return start.datum.objects.test(target.object);
      });
      const Verdict verdict = is_relevant ? visitor.event(*event, horizon) : Verdict::kGoOn;
      if (verdict != Verdict::kGoOn) return verdict;
    }
    return by_point_.contains(point) ? visit_transfers(point, horizon, false) : Verdict::kGoOn;
  };
  if (const Verdict verdict = visit_transfers(start.site.point, kNoHorizon, true);
      verdict != Verdict::kGoOn)
    return verdict == Verdict::kFound;
  Search search(usage.flow, start.site.point);
  return goes_back ? search.backward(visit) : search.forward(visit);
}

bool Schedule::is_steady(const Datum& datum, Time horizon) const {
  const Symbols& symbols = usage.flow.symbols;
  return datum.hull &&
         std::max(symbols.since(datum.hull->start), symbols.since(datum.hull->bytes)) < horizon;
}

bool Schedule::covers(const Datum& outer, const Datum& inner, Time horizon) const {
  const Symbols& symbols = usage.flow.symbols;
  const bool has_same_base = outer.base == inner.base && symbols[inner.base].since < horizon;
  const ObjectSet bases = usage.tracked_of(symbols[outer.base].targets);
  const bool is_only_one = symbols[outer.base].targets.size() == 1 && usage.are_single(bases) &&
                           (symbols[outer.base].is_storage() || !outer.is_of_graph());
  if (outer.form == Form::kElements) return false;
  if (outer.is_of_graph() && is_only_one && !has_same_base &&
      may_hang_elsewhere(inner, outer.base, usage))
    return false;
  if (outer.form == Form::kGraphMember) {
    const bool names_them = inner.form == Form::kGraphMember &&
                            outer.root_type == inner.root_type &&
                            outer.objects.contains(inner.objects) &&
                            llvm::all_of(inner.members, [&](const std::string& path) {
                              return llvm::is_contained(outer.members, path);
                            });
    return (has_same_base || is_only_one) &&
           (names_them || outer.wholly_moved.contains(inner.objects));
  }
  if (outer.form == Form::kSection || outer.form == Form::kMember)
    return outer.hull && is_steady(inner, horizon) && contains(*outer.hull, *inner.hull, symbols) &&
           runs_whenever(*outer.hull, *inner.hull, symbols);
  return (has_same_base || is_only_one) && outer.objects.contains(inner.objects);
}

bool Schedule::may_overlap(const Datum& other, const Datum& own, Time horizon) const {
  if (!placement::may_overlap(other.targets, other.size, own.targets, own.size)) return false;
  return !other.hull || !is_steady(own, horizon) ||
         !are_disjoint(*other.hull, *own.hull, usage.flow.symbols);
}

Datum Schedule::datum_of(const Event& event) const {
  Datum datum{Form::kSection, event.base.value_or(0),         {}, event.targets,
              event.size,     usage.tracked_of(event.targets)};
  datum.region = event.region;
  datum.hull = bounds_of(event.region, usage.flow.symbols);
  if (event.kind >= Event::Kind::kBirth && event.base) datum.form = Form::kWhole;
  return datum;
}

}  // namespace ferry::placement
