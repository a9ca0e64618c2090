#include "checker/evidence/timelines.h"

#include "checker/evidence/evidence.h"

namespace ferry::evidence {
namespace {

using report::Timeline;
using Act = Timeline::Act;

class Narrator {
 public:
  explicit Narrator(const Evidence& evidence) : evidence_(evidence) {}

  std::optional<Timeline> tell(ObjectId id) {
    const Object& object = evidence_.trace.objects[id];
    add(Act::kMake, object.made_at);
    for (const Event* event : evidence_.history(id))
      std::visit([&](const auto& kind) { hear(kind); }, *event);
    if (timeline_.name.empty() || timeline_.steps.empty()) return std::nullopt;
    if (object.variable && !object.variable->name.empty()) {
      const ir::Type::Kind kind = evidence_.trace.program.type(object.variable->type).kind;
      const bool is_scalar = kind != ir::Type::Kind::kArray && kind != ir::Type::Kind::kRecord;
      if (is_scalar && !is_named_by_user_) return std::nullopt;
      timeline_.name = object.variable->name;
    }
    return std::move(timeline_);
  }

 private:
  void hear(const auto& /*event*/) {}

  void hear(const Use& use) {
    const Act read = use.side == Side::kHost ? Act::kHostRead : Act::kDeviceRead;
    const Act write = use.side == Side::kHost ? Act::kHostWrite : Act::kDeviceWrite;
    add(use.writes ? write : read, use.site);
  }

  void hear(const WrongSide& wrong) {
    if (timeline_.name.empty())
      timeline_.name = evidence_.name_of(wrong.use.object, wrong.state, wrong.use.site);
    hear(wrong.use);
  }

  void hear(const Mapped& mapped) {
    if (timeline_.name.empty()) timeline_.name = name_of(mapped);
    is_named_by_user_ |= !mapped.clause.item->implicit;
    if (!mapped.is_new) return;
    ++mappings_;
    // The analysis records a clause's copy before its mapping.
    const bool follows_copy = !timeline_.steps.empty() && last_copy_ == mapped.clause;
    if (!add(Act::kMap, mapped.clause) || !follows_copy) return;
    timeline_.steps.end()[-2].is_present = true;
    std::swap(timeline_.steps.end()[-2], timeline_.steps.back());
  }

  void hear(const Transferred& copy) {
    if (add(copy.destination == Side::kHost ? Act::kToHost : Act::kToDevice, copy.clause))
      last_copy_ = copy.clause;
  }

  void hear(const Unmapped& unmapped) {
    mappings_ = std::max(0, mappings_ - 1);
    add(Act::kUnmap, unmapped.clause);
  }

  void hear(const StorageEnded& ended) { add(Act::kEnd, ended.site); }

  // One libferry call maps many blocks under the root's name.
  std::string name_of(const Mapped& mapped) const {
    const Execution& execution = *mapped.clause.execution;
    if (mapped.clause.item->shape != ir::Shape::kGraph) return mapped.clause.item->name;
    return evidence_.name_of(mapped.object, execution.before, execution.site);
  }

  bool add(Act act, const Clause& clause) {
    return clause && add(act, Site{clause.item->span, clause.execution->site.step});
  }

  // Code that the same calls reach again is in a loop.
  bool add(Act act, const Site& site) {
    const ir::Span span = evidence_.user_span(site);
    if (!span) return false;
    std::vector<const ir::Node*> calls;
    for (const Step* step = site.step; step; step = step->outer) {
      if (step->node->op == ir::Op::kCall) calls.push_back(step->node);
    }
    if (!told_.emplace(act, span, std::move(calls)).second) return false;
    timeline_.steps.push_back({act, span, mappings_ > 0});
    last_copy_ = {};
    return true;
  }

  const Evidence& evidence_;
  Timeline timeline_;
  std::set<std::tuple<Act, ir::Span, std::vector<const ir::Node*>>> told_;
  Clause last_copy_;
  int mappings_ = 0;
  bool is_named_by_user_ = false;
};

}  // namespace

std::vector<Timeline> timelines(Trace& trace, const report::Sources& sources) {
  const Evidence evidence(trace, sources);
  std::vector<Timeline> all;
  for (ObjectId id = 0; id < trace.objects.size(); ++id) {
    if (evidence.history(id).empty()) continue;
    if (std::optional<Timeline> timeline = Narrator(evidence).tell(id))
      all.push_back(std::move(*timeline));
  }
  return all;
}

}  // namespace ferry::evidence
