#include "report/plan.h"

#include <map>

#include "graph/doubts.h"
#include "graph/marks.h"
#include "graph/survey.h"
#include "graph/walk.h"
#include "report/hidden_pointers.h"

namespace ferry {
namespace {

// The walk decides what is followed, as it does for a copy. The survey only puts names to it.
class Planner {
  using Kind = Plan::Doubt::Kind;

 public:
  Planner(const Resolver& resolver, const Root& root, const std::string& root_text)
      : graph_(walk(resolver, root.target)),
        unfollowed_(slots_of(graph_.unfollowed)),
        survey_(resolver, root, root_text),
        guessed_link_(&resolver.guessed_link()) {
    count_block(plan_.rows.emplace_back(), root.target.block.extent);
    for (const Target& other : root.target.others) count_block(plan_.rows[0], other.block.extent);
    note_hidden_pointers(root.target.objects, Survey::kRootRoute,
                         [this](Address place) { return survey_.path_into_root(place); });
  }

  Plan run() && {
    survey_.run([this](const Survey::Step& step) { return visit(step); });
    for (size_t i = 0; i < plan_.rows.size(); ++i) {
      const Survey::Route& route = survey_.routes()[i];
      plan_.rows[i].path = route.path;
      plan_.rows[i].from = route.from;
      plan_.rows[i].type = route.type;
    }
    for (auto& [key, doubt] : doubts_) plan_.doubts.push_back(std::move(doubt));
    std::ranges::stable_sort(plan_.doubts, {}, &Plan::Doubt::first_path);
    return std::move(plan_);
  }

 private:
  Survey::Next visit(const Survey::Step& step) {
    plan_.rows.resize(survey_.routes().size());
    const Link& link = *step.link;
    if (link.kind == Link::Kind::kSkipped && link.target->has_links())
      note_doubt(step, Kind::kNotFollowed, "skipped by its policy");
    if (!step.target) {
      if (&link == guessed_link_ && !graph_.slots.contains(step.slot)) {
        note_doubt(step, Kind::kNote,
                   "may be a pointer, but looks more like a number, and is sent as one");
        return Survey::Next::kPass;
      }
      const bool is_pointer = link.is_followed() || link.kind == Link::Kind::kHandle;
      if (is_pointer && unfollowed_.contains(step.slot)) {
        note_doubt(step, Kind::kNotFollowed, why_unfollowed(read_slot(step.slot), link));
      }
      return Survey::Next::kPass;
    }
    const Range block = step.target->block.extent;
    if (!graph_.slots.contains(step.slot) || graph_.blocks.find(block.start).empty()) {
      return Survey::Next::kPass;
    }
    Plan::Row& row = plan_.rows[step.route];
    if (!step.is_other) ++row.pointers;
    row.has_shape = link.shape != nullptr;
    count_block(row, block);
    if (!step.is_other) note_doubts_of_link(step);
    if (!step.target->is_neighbour) {
      note_hidden_pointers(step.target->objects, step.route,
                           [&](Address place) { return survey_.path_into(step, place); });
    }
    return Survey::Next::kEnter;
  }

  void note_doubts_of_link(const Survey::Step& step) {
    const Range block = step.target->block.extent;
    if (step.link->caveats & ~caveats_of_block(block)) {
      note_doubt(step, Kind::kSuspect,
                 "its policy has no effect, since another member reaches the same block");
    }
    if (step.link->target->kind == Type::Kind::kDeclared &&
        step.target->objects.type->is_untyped()) {
      note_doubt(step, Kind::kSuspect,
                 "its type '" + title(*step.link->target) +
                     "' is only declared, so the pointers behind it are guessed at");
    }
    if (step.target->is_suspect && !graph_.suspect.find(block.start).empty()) {
      note_doubt(step, Kind::kSuspect,
                 "lands in a block that does not look like an array of '" +
                     title(*step.target->objects.type) + "'");
    }
  }

  void count_block(Plan::Row& row, Range block) {
    if (!counted_.claim(0, block.start)) return;
    ++row.blocks;
    row.bytes += block.size();
    row.caveats |= caveats_of_block(block);
  }

  Caveats caveats_of_block(Range block) const {
    const auto is_in = [&](const BlockSet& set) {
      return !set.empty() && !set.find(block.start).empty();
    };
    return (is_in(graph_.unsent) ? kNotSent : 0) | (is_in(graph_.unreturned) ? kNotReturned : 0);
  }

  void note_doubt(const Survey::Step& step, Kind kind, const std::string& reason) {
    if (!reason.empty())
      note_doubt(step.route, kind, reason, [&] { return survey_.path_of(step); });
  }

  void note_doubt(size_t route, Kind kind, const std::string& reason,
                  const std::function<std::string()>& spell) {
    Plan::Doubt& doubt = doubts_[{route, reason}];
    if (doubt.count == 0) doubt = {route, kind, reason, spell()};
    ++doubt.count;
  }

  void note_hidden_pointers(const Objects& objects, size_t route,
                            const std::function<std::string(Address)>& spell) {
    if (objects.count == 0 || !counted_.claim(objects.type->id, objects.first)) return;
    hidden_.find(objects, [&](Address place, std::string_view what) {
      if (graph_.slots.contains(place)) return;
      note_doubt(route, Kind::kNote, std::string(what), [&] { return spell(place); });
    });
  }

  static constexpr size_t kCachedPages = 256;

  Graph graph_;
  AddressSet unfollowed_;
  Survey survey_;
  const Link* guessed_link_;
  HiddenPointers hidden_;
  Marks marks_;
  Marker counted_{marks_, kCachedPages};
  std::map<std::pair<size_t, std::string>, Plan::Doubt> doubts_;
  Plan plan_;
};

}  // namespace

Plan make_plan(const Resolver& resolver, const Root& root, const std::string& root_text) {
  return Planner(resolver, root, root_text).run();
}

std::string steering_of(const Plan::Row& row) {
  std::string words = row.has_shape ? "shape" : "";
  if (!row.has_shape && row.type->kind == Type::Kind::kVoid) words = "plain bytes";
  for (const auto& [word, policy] : kPolicyWords) {
    if (row.caveats == 0 || row.caveats != caveats_of(policy)) continue;
    words += (words.empty() ? "" : ", ") + std::string(word);
  }
  return words;
}

}  // namespace ferry
