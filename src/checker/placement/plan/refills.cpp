// Drops the fetch before the host fills an array anew.
//
//     for (j = 0; j < n; j++)
//       for (i = 0; i < m; i++) u[j * (m + 1) + i] = 0;
//     #pragma acc update device(u[0:n * (m + 1)])
//
// The send takes the padding along, so `u` would be fetched first. But if the kernels leave the
// padding alone too, all that the fetch could bring is overwritten. In general, a fetch is needed
// only if the host may read or send something that a kernel wrote before it, and has not surely
// overwritten that by then.
#include <llvm/ADT/STLExtras.h>

#include "checker/placement/flow/coverage.h"
#include "checker/placement/plan/schedule.h"

namespace ferry::placement {
namespace {

using Kind = Event::Kind;

// All that the event may touch, over as many loops as it takes to be rid of the symbols that mean
// something else at the horizon.
std::optional<Region> steady_region(const Event& event, Time horizon, Symbols& symbols) {
  std::optional<Region> region = event.region;
  for (const Step* step = event.step; region; step = step->parent) {
    if (since(*region, symbols) < horizon) return region;
    if (!step) break;
    region = seen_outside(*region, *step, symbols);
  }
  return std::nullopt;
}

// What a branch touches over a loop that is made of whole turns. See Step::turn.
std::optional<Region> swept_by_turns(const Region& region, const Step& loop, SymbolId turn,
                                     Symbols& symbols) {
  const std::vector<Polynomial>& operands = symbols[turn].operands;
  if (!loop.range || loop.leaves_early || !symbols.are_equal(loop.range->first, 0) ||
      operands.empty() || operands[0].as_symbol() != loop.range->counter)
    return std::nullopt;
  const auto [count, rest] =
      symbols.value_of(loop.range->count).divide(symbols.value_of(operands[1]));
  return rest == 0 ? swept(region, Range{turn, 0, count}, loop.start, symbols) : std::nullopt;
}

// What the host has surely overwritten when it comes to a point: a store, or the end of a loop.
class Overwrites {
 public:
  explicit Overwrites(const Usage& usage) : symbols_(usage.flow.symbols) {
    for (const Event& event : usage.flow.events) {
      if (event.on_device || event.kind != Kind::kWrite || !event.region) continue;
      // One symbol stands for a variable in all the calls of a recursion.
      const bool is_one = symbols_[*event.base].kind != Symbol::Kind::kVariable ||
                          usage.are_single(usage.tracked_of(event.targets));
      if (is_one && !event.is_nonblocking && !event.region->may_fall_short)
        unswept_[*event.base].push_back(&event);
    }
  }

  // Sweeping takes time, so it waits until an array is asked for.
  void prepare(SymbolId base) {
    for (const Event* write : std::exchange(unswept_[base], {})) add(*write);
  }

  llvm::ArrayRef<Region> at(PointId point) const {
    const auto found = by_point_.find(point);
    return found == by_point_.end() ? llvm::ArrayRef<Region>() : llvm::ArrayRef(found->second);
  }

 private:
  void add(const Event& write);

  Symbols& symbols_;
  std::unordered_map<SymbolId, std::vector<const Event*>> unswept_;
  std::unordered_map<PointId, std::vector<Region>> by_point_;
};

void Overwrites::add(const Event& write) {
  Region region = *write.region;
  if (!region.is_sure) return;
  by_point_[write.point].push_back(region);
  const Step* branch = nullptr;  // that takes turns, in the loop to come
  for (const Step* step = write.step; step; step = step->parent) {
    if (step->turn && !branch) {
      branch = step;
      continue;
    }
    const bool is_loop = step->kind == Step::Kind::kLoop;
    const std::optional<Region> wider =
        is_loop && branch
            ? swept_by_turns(region, *step, *std::exchange(branch, nullptr)->turn, symbols_)
            : seen_outside(region, *step, symbols_);
    if (!wider || !wider->is_sure) return;
    region = *wider;
    if (is_loop) by_point_[step->last].push_back(region);
  }
}

// Asks, of one fetch, whether anything depends on it.
class Inquiry {
 public:
  Inquiry(const Transfer& fetch, const Schedule& schedule, Overwrites& overwrites)
      : fetch_(fetch),
        schedule_(schedule),
        flow_(schedule.usage.flow),
        symbols_(flow_.symbols),
        overwrites_(overwrites) {}

  bool is_used(const Event& result, Time age);

 private:
  // Gives a region in the symbols that last beyond a horizon.
  using Extent = llvm::function_ref<std::optional<Region>(Time horizon)>;

  bool is_overwritten_at(PointId point, Extent extent, Time horizon) const;
  bool may_get_old_values(PointId reader, Extent extent) const;
  bool may_get_old_values(const Event& read);
  bool may_get_old_values(const Transfer& send) const;

  const Transfer& fetch_;
  const Schedule& schedule_;
  Flow& flow_;
  Symbols& symbols_;
  Overwrites& overwrites_;
  std::unordered_map<const Event*, bool> reads_;
};

bool Inquiry::is_overwritten_at(PointId point, Extent extent, Time horizon) const {
  const llvm::ArrayRef<Region> written = overwrites_.at(point);
  const std::optional<Region> region = written.empty() ? std::nullopt : extent(horizon);
  return region &&
         llvm::any_of(written, [&](const Region& each) { return covers(each, *region, symbols_); });
}

// Whether some path from the fetch comes to the reader with the extent not overwritten.
bool Inquiry::may_get_old_values(PointId reader, Extent extent) const {
  return reader == fetch_.site.point ||
         Search(flow_, reader).backward([&](PointId point, Time horizon) {
           if (point == fetch_.site.point) return Verdict::kFound;
           return is_overwritten_at(point, extent, horizon) ? Verdict::kStop : Verdict::kGoOn;
         });
}

bool Inquiry::may_get_old_values(const Event& read) {
  if (!read.region) return true;
  const auto [entry, is_new] = reads_.try_emplace(&read);
  if (!is_new) return entry->second;
  overwrites_.prepare(*read.base);
  return entry->second = may_get_old_values(
             read.point, [&](Time horizon) { return steady_region(read, horizon, symbols_); });
}

// A send runs only if its counts are positive, so a loop with the same counts has run too.
bool Inquiry::may_get_old_values(const Transfer& send) const {
  const std::optional<Region>& region = send.datum.region;
  if (!region) return true;
  overwrites_.prepare(send.datum.base);
  return may_get_old_values(send.site.point, [&](Time horizon) {
    return since(*region, symbols_) < horizon ? region : std::nullopt;
  });
}

// `result` is a kernel's write before the fetch, and `age` the horizon between the two.
bool Inquiry::is_used(const Event& result, Time age) {
  if (result.base) overwrites_.prepare(*result.base);
  const Datum written = schedule_.datum_of(result);
  const auto meets = [&](const Datum& datum, Time horizon) {
    return schedule_.may_overlap(datum, written, std::min(age, horizon)) &&
           schedule_.may_overlap(datum, fetch_.datum, horizon);
  };
  const auto by_transfer = [&](const Transfer& other, Time horizon) {
    if (other.line->motion == Motion::kFetch && other.line != fetch_.line &&
        schedule_.covers(other.datum, fetch_.datum, horizon))
      return Verdict::kStop;
    const bool sends = other.line->motion == Motion::kSend || other.line->copies;
    return sends && meets(other.datum, horizon) && may_get_old_values(other) ? Verdict::kFound
                                                                             : Verdict::kGoOn;
  };
  const auto by_event = [&](const Event& event, Time horizon) {
    if (event.on_device || event.kind != Kind::kRead) return Verdict::kGoOn;
    return meets(schedule_.datum_of(event), horizon) && may_get_old_values(event) ? Verdict::kFound
                                                                                  : Verdict::kGoOn;
  };
  const auto extent = [&](Time horizon) {
    return steady_region(result, std::min(age, horizon), symbols_);
  };
  const auto ends = [&](PointId point, Time horizon) {
    return is_overwritten_at(point, extent, horizon);
  };
  return schedule_.find_after(fetch_, {.transfer = by_transfer, .event = by_event, .ends = ends});
}

}  // namespace

bool drop_fetches_before_refills(Schedule& schedule) {
  Overwrites overwrites(schedule.usage);
  const auto is_needed = [&](const Transfer& fetch) {
    Inquiry inquiry(fetch, schedule, overwrites);
    return fetch.need->group->is_graph ||
           find_results(fetch, schedule, [&](const Event& result, Time age) {
             return inquiry.is_used(result, age);
           });
  };
  bool has_dropped = false;
  for (Line& line : schedule.lines) {
    if (line.is_dropped || line.motion != Motion::kFetch) continue;
    has_dropped |= line.is_dropped = llvm::none_of(line.transfers, is_needed);
  }
  return has_dropped;
}

}  // namespace ferry::placement
