#include "checker/placement/flow/regions.h"

#include <llvm/ADT/STLExtras.h>

namespace ferry::placement {

bool is_rising(const Polynomial& stride) {
  return stride.is_constant() ? stride.constant_term() > 0
                              : llvm::all_of(stride.terms(), [](const Polynomial::Term& term) {
                                  return term.coefficient > 0;
                                });
}

std::optional<Region> swept(Region region, const std::optional<Range>& range, Time start,
                            Symbols& symbols) {
  const auto varies = [&](const Polynomial& number) { return symbols.since(number) >= start; };
  const auto repeat_varies = [&](const Region::Repeat& repeat) {
    return varies(repeat.count) || varies(repeat.stride);
  };
  if (varies(region.bytes) || llvm::any_of(region.repeats, repeat_varies)) return std::nullopt;
  if (!varies(region.start)) {
    region.is_sure &= range && symbols.is_at_most(1, range->count);
    return region;
  }
  if (!range || varies(range->first) || varies(range->count)) return std::nullopt;
  auto [stride, origin] =
      symbols.opened_since(region.start, start).divide(Polynomial::symbol(range->counter));
  if (varies(stride) || varies(origin)) return std::nullopt;
  const bool rises = is_rising(symbols.value_of(stride));
  if (!rises && !is_rising(-symbols.value_of(stride))) return std::nullopt;
  region.start = origin + stride * (rises ? range->first : range->first + range->count - 1);
  region.repeats.push_back({range->count, rises ? stride : -stride});
  return region;
}

std::optional<Region> seen_outside(const Region& region, const Step& step, Symbols& symbols) {
  Region outside = region;
  outside.is_sure &= step.kind != Step::Kind::kBranch && !step.leaves_early;
  if (step.kind != Step::Kind::kLoop) return outside;
  return swept(std::move(outside), step.range, step.start, symbols);
}

std::vector<const Step*> loops_around(const Step* step) {
  std::vector<const Step*> loops;
  for (; step; step = step->parent) {
    if (step->kind == Step::Kind::kLoop) loops.push_back(step);
  }
  return loops;
}

std::vector<const Step*> loops_between(const Event& event, const Step& statement) {
  std::vector<const Step*> loops = loops_around(event.step);
  std::erase_if(loops, [&](const Step* loop) { return !statement.holds(loop->first); });
  return loops;
}

std::optional<Region> swept_to(Region region, const Event& event, const Step& statement,
                               Symbols& symbols) {
  for (const Step* loop : loops_between(event, statement)) {
    std::optional<Region> wider = swept(std::move(region), loop->range, loop->start, symbols);
    if (!wider) return std::nullopt;
    region = std::move(*wider);
  }
  region.is_sure = true;
  return region;
}

bool is_unchanged(const Polynomial& address, std::int64_t size, bool is_pointer, const Event& event,
                  const Step& statement, Flow& flow) {
  const Polynomial value = flow.memory.load(event.state, address, size, is_pointer);
  const auto has_it = [&](const std::optional<Site>& site) {
    return !site || flow.memory.load(site->state, address, size, is_pointer) == value;
  };
  return has_it(statement.before) && has_it(statement.after);
}

Time since(const Region& region, const Symbols& symbols) {
  Time latest = std::max(symbols.since(region.start), symbols.since(region.bytes));
  for (const Region::Repeat& repeat : region.repeats)
    latest = std::max({latest, symbols.since(repeat.count), symbols.since(repeat.stride)});
  return latest;
}

Signs given_some_of(const Region& region, const Symbols& symbols) {
  Signs signs(symbols);
  signs.assume_positive(region.bytes);
  for (const Region::Repeat& repeat : region.repeats) signs.assume_positive(repeat.count);
  return signs;
}

// Repeats that leave no gap are taken in first, whatever the order of their loops.
Hull hull_of(const Region& region, Symbols& symbols) {
  Hull hull{region.start, region.bytes};
  hull.is_filled = region.is_sure && !region.may_fall_short;
  int doubtful_counts = symbols.is_at_most(1, region.bytes) ? 0 : 1;
  bool has_doubtful_gaps = false;
  bool are_sizes = true;
  for (std::vector<Region::Repeat> left = region.repeats; !left.empty();) {
    auto next = llvm::find_if(left, [&](const Region::Repeat& repeat) {
      return symbols.is_at_most(repeat.stride, hull.bytes);
    });
    hull.is_filled &= next != left.end();
    if (next == left.end()) next = left.begin();
    const bool is_dense = symbols.are_equal(next->stride, hull.bytes);
    const bool is_doubtful = !symbols.is_at_most(1, next->count);
    has_doubtful_gaps |= !is_dense && (is_doubtful || doubtful_counts > 0);
    doubtful_counts += is_doubtful ? 1 : 0;
    are_sizes &= is_rising(symbols.value_of(next->count));
    hull.counts.push_back(next->count);
    hull.bytes = is_dense ? symbols.multiply(next->count, hull.bytes)
                          : hull.bytes + symbols.multiply(next->count - 1, next->stride);
    left.erase(next);
  }
  if (!region.bytes.is_constant()) hull.counts.push_back(region.bytes);
  hull.length_tells = !has_doubtful_gaps && doubtful_counts <= 1;
  hull.is_exact = hull.is_filled && (hull.length_tells || (are_sizes && !has_doubtful_gaps));
  return hull;
}

std::optional<Hull> bounds_of(const std::optional<Region>& region, Symbols& symbols) {
  const auto runs_forward = [&](const Region::Repeat& repeat) {
    return symbols.is_at_most(0, repeat.stride) ||
           given_some_of(*region, symbols).is_natural(repeat.stride);
  };
  if (!region || !llvm::all_of(region->repeats, runs_forward)) return std::nullopt;
  return hull_of(*region, symbols);
}

bool contains(const Hull& outer, const Hull& inner, const Symbols& symbols) {
  return symbols.is_at_most(outer.start, inner.start) &&
         symbols.is_at_most(inner.end(), outer.end());
}

bool are_disjoint(const Hull& left, const Hull& right, const Symbols& symbols) {
  return symbols.is_at_most(left.end(), right.start) || symbols.is_at_most(right.end(), left.start);
}

}  // namespace ferry::placement
