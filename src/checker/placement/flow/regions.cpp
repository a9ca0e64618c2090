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

// Repeats that leave no gap are taken in first, whatever the order of their loops.
Hull hull_of(const Region& region, Symbols& symbols) {
  Hull hull{region.start, region.bytes, region.is_sure && !region.may_fall_short};
  std::vector<Region::Repeat> left = region.repeats;
  while (!left.empty()) {
    auto next = llvm::find_if(left, [&](const Region::Repeat& repeat) {
      return symbols.is_at_most(repeat.stride, hull.bytes);
    });
    hull.is_exact &= next != left.end();
    if (next == left.end()) next = left.begin();
    const bool is_dense = symbols.are_equal(next->stride, hull.bytes);
    const Polynomial count = symbols.value_of(next->count);
    hull.may_be_negative |=
        count.is_constant() ? count.constant_term() < 1 : !is_dense || !is_rising(count);
    hull.is_exact &= !hull.may_be_negative;
    hull.bytes = is_dense ? symbols.multiply(next->count, hull.bytes)
                          : hull.bytes + symbols.multiply(next->count - 1, next->stride);
    left.erase(next);
  }
  return hull;
}

bool contains(const Hull& outer, const Hull& inner, const Symbols& symbols) {
  return symbols.is_at_most(outer.start, inner.start) &&
         symbols.is_at_most(inner.end(), outer.end());
}

bool are_disjoint(const Hull& left, const Hull& right, const Symbols& symbols) {
  return symbols.is_at_most(left.end(), right.start) || symbols.is_at_most(right.end(), left.start);
}

}  // namespace ferry::placement
