// Drops each fetch that can bring nothing new, and then each send whose values nothing reads.
#include <llvm/ADT/STLExtras.h>

#include "checker/placement/flow/coverage.h"
#include "checker/placement/plan/schedule.h"

namespace ferry::placement {
namespace {

using EventKind = Event::Kind;

// Whether a kernel reads only what the same pass of its loop has just set.
bool follows_own_write(const Event& read, const Schedule& schedule) {
  if (!read.region) return false;
  const Hull hull = hull_of(*read.region, schedule.usage.flow.symbols);
  for (const Event* earlier : schedule.usage.flow.points[read.point].events) {
    if (earlier == &read) return false;
    if (earlier->kind != EventKind::kWrite || !earlier->region || !earlier->region->is_sure)
      continue;
    const Hull written = hull_of(*earlier->region, schedule.usage.flow.symbols);
    if (earlier->address == read.address && written.bytes == hull.bytes &&
        earlier->region->bytes == read.region->bytes)
      return true;
  }
  return false;
}

bool overwrites(const Event& write, const Datum& datum, Time horizon, const Schedule& schedule) {
  const Symbols& symbols = schedule.usage.flow.symbols;
  const Datum written = schedule.datum_of(write);
  if (written.hull && written.hull->is_exact && schedule.covers(written, datum, horizon))
    return true;
  return write.region && write.region->is_sure && datum.region &&
         since(*datum.region, symbols) < horizon && covers(*write.region, *datum.region, symbols);
}

// Whether on every path from the send, a kernel sets the datum before `reader` gets it.
bool is_set_before(const Transfer& send, const Datum& datum, PointId reader,
                   const Schedule& schedule) {
  const Flow& flow = schedule.usage.flow;
  return datum.hull && !Search(flow, reader).backward([&](PointId point, Time horizon) {
    if (point == send.site.point) return Verdict::kFound;
    for (const Event* event : flow.points[point].events) {
      if (!event->on_device || event->kind != EventKind::kWrite || event->base != datum.base)
        continue;
      if (overwrites(*event, datum, horizon, schedule)) return Verdict::kStop;
    }
    return Verdict::kGoOn;
  });
}

// Whether a later send takes along all that the host has changed for this one.
bool repeats_changes(const Transfer& later, const Transfer& send, Time horizon,
                     const Symbols& symbols) {
  if (later.line == send.line || later.line->motion != Motion::kSend || !later.datum.hull ||
      send.need->group->is_graph)
    return false;
  return llvm::all_of(send.changes, [&](const std::optional<Region>& change) {
    return change && since(*change, symbols) < horizon &&
           covers(*later.datum.hull, *change, symbols);
  });
}

// Such a fetch cannot meet a receive that is in flight, since the program may not read its buffer.
bool fetches_one_read(const Transfer& fetch) {
  const Need& need = *fetch.need;
  return fetch.line->motion == Motion::kFetch && need.kind == Need::Kind::kRead && need.region &&
         fetch.datum.form == Datum::Form::kSection && need.region->repeats.empty() &&
         fetch.datum.hull->bytes == need.region->bytes;
}

// Whether a later send or unmapping leaves nothing of the send to be seen.
using Replaces = llvm::function_ref<bool(const Transfer& later, Time horizon)>;

bool is_seen_before(const Transfer& send, Replaces replaces, const Schedule& schedule) {
  const auto is_seen = [&](const Datum& datum, PointId point, Time horizon) {
    return schedule.may_overlap(datum, send.datum, horizon) &&
           !is_set_before(send, datum, point, schedule);
  };
  const auto by_transfer = [&](const Transfer& other, Time horizon) {
    const Motion motion = other.line->motion;
    if (send.need->event->is_nonblocking && fetches_one_read(other)) return Verdict::kGoOn;
    if (motion == Motion::kFetch || (motion == Motion::kUnmap && other.line->copies))
      return is_seen(other.datum, other.site.point, horizon) ? Verdict::kFound : Verdict::kGoOn;
    return motion != Motion::kMap && replaces(other, horizon) ? Verdict::kStop : Verdict::kGoOn;
  };
  const auto by_event = [&](const Event& event, Time horizon) {
    const Datum datum = schedule.datum_of(event);
    if (!event.on_device)
      return event.kind == EventKind::kDeath && !event.is_perhaps &&
                     schedule.covers(datum, send.datum, horizon)
                 ? Verdict::kStop
                 : Verdict::kGoOn;
    // A graph's send maps its new blocks too.
    if (send.datum.form == Datum::Form::kGraph && send.need->group->is_graph)
      return Verdict::kFound;
    const bool reads = event.kind == EventKind::kRead && is_seen(datum, event.point, horizon) &&
                       !follows_own_write(event, schedule);
    return reads ? Verdict::kFound : Verdict::kGoOn;
  };
  return schedule.find_after(send, {by_transfer, by_event});
}

void drop_fetches(Schedule& schedule) {
  for (Line& line : schedule.lines) {
    if (line.motion != Motion::kFetch) continue;
    line.is_dropped = llvm::none_of(line.transfers, [&](const Transfer& fetch) {
      return find_results(fetch, schedule, [](const Event&, Time) { return true; });
    });
  }
}

// A send that has taken another's place, a *stand-in*, is from then on for all of its datum.
void drop_sends(Schedule& schedule, std::set<const Line*>& stand_ins) {
  for (Line& line : schedule.lines) {
    if (line.is_dropped || line.motion != Motion::kSend) continue;
    std::set<const Line*> later_lines;
    line.is_dropped = llvm::none_of(line.transfers, [&](const Transfer& send) {
      const auto replaces = [&](const Transfer& later, Time horizon) {
        const bool does = schedule.covers(later.datum, send.datum, horizon) ||
                          (!stand_ins.contains(&line) &&
                           repeats_changes(later, send, horizon, schedule.usage.flow.symbols));
        if (does) later_lines.insert(later.line);
        return does;
      };
      return is_seen_before(send, replaces, schedule);
    });
    if (line.is_dropped) stand_ins.merge(later_lines);
  }
}

void drop_unmappings(Schedule& schedule) {
  for (Line& line : schedule.lines) {
    if (line.motion != Motion::kUnmap) continue;
    line.is_dropped = llvm::none_of(line.transfers, [&](const Transfer& unmapping) {
      const auto by_transfer = [&](const Transfer& other, Time horizon) {
        if (other.line->motion == Motion::kMap) return Verdict::kFound;
        return other.line->motion == Motion::kUnmap &&
                       schedule.covers(other.datum, unmapping.datum, horizon)
                   ? Verdict::kStop
                   : Verdict::kGoOn;
      };
      return schedule.find_before(unmapping,
                                  {by_transfer, [](const Event&, Time) { return Verdict::kGoOn; }});
    });
  }
}

}  // namespace

bool find_results(const Transfer& fetch, const Schedule& schedule,
                  llvm::function_ref<bool(const Event& write, Time horizon)> matters) {
  const auto by_transfer = [&](const Transfer& other, Time horizon) {
    const bool makes_equal =
        other.line->motion == Motion::kFetch || other.line->motion == Motion::kSend;
    return makes_equal && schedule.covers(other.datum, fetch.datum, horizon) ? Verdict::kStop
                                                                             : Verdict::kGoOn;
  };
  const auto by_event = [&](const Event& event, Time horizon) {
    if (event.on_device)
      return event.kind == EventKind::kWrite &&
                     schedule.may_overlap(schedule.datum_of(event), fetch.datum, horizon) &&
                     matters(event, horizon)
                 ? Verdict::kFound
                 : Verdict::kGoOn;
    return event.kind == EventKind::kBirth &&
                   schedule.covers(schedule.datum_of(event), fetch.datum, horizon)
               ? Verdict::kStop
               : Verdict::kGoOn;
  };
  return schedule.find_before(fetch, {by_transfer, by_event});
}

bool is_needed_send(const Transfer& send, const Schedule& schedule) {
  const auto covers_it = [&](const Transfer& later, Time horizon) {
    return schedule.covers(later.datum, send.datum, horizon);
  };
  return is_seen_before(send, covers_it, schedule);
}

void drop_needless(Schedule& schedule) {
  std::set<const Line*> stand_ins;
  drop_fetches(schedule);
  drop_sends(schedule, stand_ins);
  if (drop_fetches_before_refills(schedule)) drop_sends(schedule, stand_ins);
  drop_unmappings(schedule);
}

}  // namespace ferry::placement
