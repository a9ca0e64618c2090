#include "graph/survey.h"

#include <algorithm>
#include <array>
#include <utility>

#include "graph/guesses.h"
#include "graph/shape.h"
#include "support/error.h"

namespace ferry {
namespace {

constexpr size_t kRootNode = 0;

}  // namespace

Survey::Survey(Resolver resolver, const Root& root, std::string root_text)
    : resolver_(std::move(resolver)), root_text_(std::move(root_text)) {
  const Objects& objects = root.target.objects;
  nodes_.push_back({{objects, 0, root.address, 0}, kRootNode, kRootRoute});
  seen_.emplace(objects.type, objects.first, objects.count);
  routes_.push_back({root_text_, kRootRoute, objects.type});
  waiting_ = {kRootNode};
  for (const Target& other : root.target.others) {
    if (other.objects.count == 0) continue;
    waiting_.push_back(nodes_.size());
    nodes_.push_back({{other.objects, 0, root.address, 0}, kRootNode, kRootRoute});
  }
}

void Survey::run(const Visit& visit) {
  visit_ = &visit;
  for (; !waiting_.empty() && !is_stopped_; waiting_.pop_front()) {
    current_ = waiting_.front();
    expand(nodes_[current_].hop.objects);
  }
}

std::string Survey::path_of(const Step& step) const {
  return spell(current_, step.slot, {});
}

std::string Survey::path_into(const Step& step, Address place) const {
  return spell(current_, step.slot, {spell_hop(hop_of(step), place)});
}

std::string Survey::path_into_root(Address place) const {
  return spell(kRootNode, place, {});
}

void Survey::guess_in(Range bytes, const Type& type) {
  for (Address start = bytes.start; start < bytes.end; start += kGuessedAtOnce) {
    const Range slice = intersection({start, start + kGuessedAtOnce}, bytes);
    const Guesses guesses = guess_pointers(resolver_.locator(), slice, type);
    for (const Address slot : guesses.slots) follow(slot, resolver_.guessed_link());
    for (const Address slot : guesses.passed_over) take_step(slot, resolver_.guessed_link(), {});
  }
}

void Survey::enter_others(Address slot, const Link& link, const Target& target) {
  for (const Target& other : target.others) {
    if (take_step(slot, link, other, true)) waiting_.push_back(nodes_.size() - 1);
  }
}

void Survey::expand(const Objects& objects) {
  if (objects.type->may_hide_links())
    return guess_in({objects.first, objects.at(objects.count)}, *objects.type);
  for (size_t i = 0; i < objects.count && !is_stopped_; ++i) {
    for (const Link& link : objects.type->links) follow(objects.at(i) + link.offset, link);
    for (const InnerArray& array : objects.type->inner_arrays) expand(objects.inner(i, array));
  }
  const std::optional<Objects> tail = objects.tail();
  if (tail && seen_.emplace(tail->type, tail->first, tail->count).second) expand(*tail);
}

void Survey::follow(Address slot, const Link& link) {
  const size_t holder = current_;
  try {
    if (link.has_sections()) return follow_sections(slot, link);
    if (link.kind == Link::Kind::kUntyped) return guess_in({slot, slot + link.extra}, *link.target);
    const std::optional<Target> target =
        resolver_.follow(slot, link, nodes_[holder].hop.objects.block);
    if (take_step(slot, link, target)) waiting_.push_back(nodes_.size() - 1);
    if (target) enter_others(slot, link, *target);
  } catch (const Error& error) {
    // This is the error that is being explained, or another like it.
    take_step(link.shape ? error.culprit().slot : slot, link, std::nullopt);
  }
  current_ = holder;
}

void Survey::follow_sections(Address member, const Link& link) {
  const size_t outermost = current_;
  const size_t first_level = link.shape && link.shape->array_length != 0 ? 1 : 0;
  std::array<size_t, FERRY_MOST_LEVELS_> holders{};
  holders[first_level] = outermost;
  const auto visit = [&](const ShapedPointer& pointer) {
    if (pointer.is_cursor) return;
    current_ = holders[pointer.level];
    const bool is_new = take_step(pointer.slot, link, pointer.target);
    if (pointer.is_last && is_new) waiting_.push_back(nodes_.size() - 1);
    if (pointer.is_last || !pointer.target) return;
    if (!is_new) add_node({pointer.slot, &link, pointer.target, route_of(pointer.slot)});
    holders[pointer.level + 1] = nodes_.size() - 1;
  };
  try {
    ferry::follow_sections(resolver_, member, link, visit);
  } catch (const Error& error) {
    const auto holds_culprit = [&](size_t node) {
      const Objects& table = nodes_[node].hop.objects;
      return node > outermost &&
             Range{table.first, table.at(table.count)}.contains(error.culprit().slot);
    };
    const auto table = std::ranges::find_if(holders, holds_culprit);
    current_ = table != holders.end() ? *table : outermost;
    throw;
  }
  current_ = outermost;
}

bool Survey::take_step(Address slot, const Link& link, const std::optional<Target>& target,
                       bool is_other) {
  if (is_stopped_) return false;
  const Step step{slot, &link, target, route_of(slot), is_other};
  const Type*& known_type = routes_[step.route].type;
  if (target && !known_type) known_type = target->objects.type;
  if (is_other) routes_[step.route].hulls.insert(target->objects.type);

  const Next next = (*visit_)(step);
  is_stopped_ = next == Next::kStop;
  if (next != Next::kEnter || !target) return false;
  const Objects& objects = target->objects;
  const bool is_new = (objects.type->has_links() || objects.type->may_hide_links()) &&
                      objects.count > 0 &&
                      seen_.emplace(objects.type, objects.first, objects.count).second;
  if (is_new) add_node(step);
  return is_new;
}

// Objects of a type that the route has passed before, as in a list, take that earlier route.
void Survey::add_node(const Step& step) {
  const Type& type = *step.target->objects.type;
  size_t route = step.route;
  for (size_t earlier = route;
       earlier != kRootRoute && (type.kind == Type::Kind::kRecord || type.is_untyped());) {
    earlier = routes_[earlier].from;
    if (same_type(*routes_[earlier].type, type) || routes_[earlier].hulls.contains(&type))
      route = earlier;
  }
  nodes_.push_back({hop_of(step), current_, route});
}

size_t Survey::route_of(Address slot) {
  const Node& holder = nodes_[current_];
  const Objects& objects = holder.hop.objects;
  const auto [place, is_new] =
      routes_by_place_.try_emplace({holder.route, objects.type, objects.offset_of(slot)});
  if (!is_new) return place->second;

  const std::string hop = without_subscripts(spell_hop(holder.hop, slot));
  const std::string path =
      holder.route == kRootRoute ? join_hops(root_text_, {hop}) : routes_[holder.route].path + hop;
  const auto [named, is_unseen] = routes_by_path_.try_emplace(path, routes_.size());
  if (is_unseen) routes_.push_back({path, holder.route, nullptr});
  return place->second = named->second;
}

Hop Survey::hop_of(const Step& step) {
  return {step.target->objects, step.slot, read_slot(step.slot), step.link->rank};
}

// `hops` are those that follow the place, last first.
std::string Survey::spell(size_t node, Address place, std::vector<std::string> hops) const {
  while (true) {
    hops.push_back(spell_hop(nodes_[node].hop, place));
    if (nodes_[node].hop.slot == 0) break;
    place = nodes_[node].hop.slot;
    node = nodes_[node].parent;
  }
  std::ranges::reverse(hops);
  return join_hops(root_text_, std::move(hops));
}

std::optional<std::string> find_path(const Resolver& resolver, const Root& root,
                                     const std::string& root_text, Culprit goal) {
  std::optional<std::string> path;
  Survey survey(resolver, root, root_text);
  survey.run([&](const Survey::Step& step) {
    const bool reaches_goal = step.target && step.target->block.extent.start == goal.block;
    if (step.slot != goal.slot && !reaches_goal) return Survey::Next::kEnter;
    path = survey.path_of(step);
    return Survey::Next::kStop;
  });
  return path;
}

}  // namespace ferry
