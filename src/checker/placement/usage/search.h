// Follows every path from a point, until a visitor stops each or finds what it is looking for.
//
// A symbol that is made in a loop means another value in each round. So once a path has passed the
// top of a loop, only symbols from before that loop still mean what they did. The
// visitor is told this *horizon*.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "checker/placement/flow/flow.h"

namespace ferry::placement {

enum class Verdict : std::uint8_t { kGoOn, kStop, kFound };

inline constexpr Time kNoHorizon = ~Time{0};

class Search {
 public:
  using Visitor = llvm::function_ref<Verdict(PointId, Time horizon)>;

  Search(const Flow& flow, PointId start) : flow_(flow), start_(start) {}

  // Each returns whether it was found.
  bool forward(Visitor visit) { return run(&Point::next, visit); }
  bool backward(Visitor visit) { return run(&Point::previous, visit); }

 private:
  bool run(llvm::SmallVector<PointId, 2> Point::* edges, Visitor visit) {
    llvm::DenseMap<PointId, Time> seen;
    std::vector<std::pair<PointId, Time>> waiting;
    for (const PointId next : flow_.points[start_].*edges) waiting.emplace_back(next, kNoHorizon);
    while (!waiting.empty()) {
      auto [id, horizon] = waiting.back();
      waiting.pop_back();
      const Point& point = flow_.points[id];
      if (point.loop) horizon = std::min(horizon, point.loop->start);
      if (point.previous.size() > 1 || point.next.size() > 1) {
        const auto [entry, is_new] = seen.try_emplace(id, horizon);
        if (!is_new && entry->second <= horizon) continue;
        entry->second = horizon;
      }
      const Verdict verdict = visit(id, horizon);
      if (verdict == Verdict::kFound) return true;
      if (verdict == Verdict::kStop) continue;
      for (const PointId next : point.*edges) waiting.emplace_back(next, horizon);
    }
    return false;
  }

  const Flow& flow_;
  PointId start_;
};

}  // namespace ferry::placement
