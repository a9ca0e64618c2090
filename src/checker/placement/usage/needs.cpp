#include "checker/placement/usage/needs.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/placement/limits.h"
#include "checker/placement/usage/search.h"

namespace ferry::placement {
namespace {

using EventKind = Event::Kind;
using Kind = Need::Kind;

ObjectSet only(ObjectId object) {
  ObjectSet set;
  set.set(object);
  return set;
}

class NeedFinder {
 public:
  NeedFinder(const Usage& usage, const Groups& groups, std::vector<Failure>& failures)
      : usage_(usage),
        groups_(groups),
        flow_(usage.flow),
        symbols_(usage.flow.symbols),
        failures_(failures) {}

  std::vector<Need> find();

 private:
  void add_event(const Event& event);
  void add_life(Need need, const ObjectSet& objects);
  void add_access(Need need, const ObjectSet& objects);
  bool may_be_undone(const Need& write, const ObjectSet& objects) const;
  void add_static(Need need, const Facts& facts);
  void add_to_graph(Need need, const ObjectSet& objects);
  void add_completions(const Need& write);
  void add_early_unmapping(const Group& group);
  void defer_to(const Event& choice);
  void check_captures(const Kernel& kernel);
  bool is_unlinked(const Need& need, const ObjectSet& objects) const;
  std::optional<SymbolId> root_above(SymbolId pointer, const Group& group, State state,
                                     int depth = 0) const;

  const Usage& usage_;
  const Groups& groups_;
  Flow& flow_;
  Symbols& symbols_;
  std::vector<Failure>& failures_;
  std::vector<Need> needs_;
  std::vector<const Event*> link_writes_;
};

std::vector<Need> NeedFinder::find() {
  for (const Event& event : flow_.events) {
    if (event.kind == EventKind::kWrite && usage_.changes_link(event))
      link_writes_.push_back(&event);
  }
  for (const Event& event : flow_.events) {
    if (!event.on_device) add_event(event);
  }
  if (usage_.device_choice) defer_to(*usage_.device_choice);
  for (const Kernel& kernel : flow_.kernels) check_captures(kernel);
  for (const Group& group : groups_.all) {
    if (group.is_graph && group.how.mode != Mode::kPerKernel) add_early_unmapping(group);
  }
  return std::move(needs_);
}

// What a library reaches beyond its argument has no pointer to name it by, but may have its own name.
void NeedFinder::add_event(const Event& event) {
  const ObjectSet objects = usage_.tracked_of(event.targets);
  if (objects.empty()) return;
  Need need{event.kind == EventKind::kRead ? Kind::kRead : Kind::kWrite,
            &event,
            &event,
            nullptr,
            event.targets,
            event.size,
            event.base,
            event.region};
  if (event.base) {
    need.group = &groups_.of(objects);
    if (need.group->how.mode == Mode::kPerKernel) return;
    return event.kind >= EventKind::kBirth ? add_life(need, objects) : add_access(need, objects);
  }
  for (const ObjectId object : objects) {
    need.group = &groups_.of(object);
    need.targets = Targets(object, Offsets::any());
    need.base = usage_.sole_instance(object);
    if (need.group->how.mode == Mode::kPerKernel) continue;
    event.kind >= EventKind::kBirth ? add_life(need, only(object)) : add_access(need, only(object));
  }
}

// What `main` holds lasts to the end, so only its last way out unmaps it.
void NeedFinder::add_life(Need need, const ObjectSet& objects) {
  const Group& group = *need.group;
  const ObjectId first = objects.find_first();
  const bool is_birth = need.event->kind == EventKind::kBirth;
  if (group.is_graph && !objects.intersects(group.roots)) return;
  if ((usage_[first].is_declared && group.how.mode == Mode::kPlain) || need.event->is_perhaps)
    return;
  need.kind = is_birth                               ? Kind::kMap
              : need.event->kind == EventKind::kMove ? Kind::kRemap
                                                     : Kind::kUnmap;
  need.root = need.base;
  if (is_birth && !usage_[first].declarations.empty()) return add_static(need, usage_[first]);
  if (need.kind == Kind::kRemap) return needs_.push_back(std::move(need));
  const Symbol* variable = need.base && symbols_[*need.base].kind == Symbol::Kind::kVariable
                               ? &symbols_[*need.base]
                               : nullptr;
  const bool lasts = variable && variable->activation && !variable->activation->caller &&
                     usage_[first].is_born_once;
  if (!is_birth && lasts && need.event != usage_[first].deaths.back()) return;
  // Such as the block of a vector that `std::swap` has moved from.
  const std::optional<Polynomial> bytes = need.base ? symbols_[*need.base].bytes : std::nullopt;
  const bool stays_empty = bytes && symbols_.are_equal(*bytes, 0) && usage_[first].moves.empty();
  const bool is_seen_by_library = group.how.mode == Mode::kLibrary && !need.event->may_stay;
  need.is_optional = stays_empty || (!is_birth && (lasts || is_seen_by_library));
  needs_.push_back(std::move(need));
}

// A static variable is copied in whenever its declaration is passed. After the first time that only counts.
void NeedFinder::add_static(Need need, const Facts& facts) {
  need.is_repeated = true;
  for (const Event& passing : facts.declarations) {
    need.event = need.cause = &passing;
    needs_.push_back(need);
  }
}

// A fetch may bring more than the device has written: a whole struct, all of a member that is an
// array, or whichever block a pointer then leads to.
bool NeedFinder::may_be_undone(const Need& write, const ObjectSet& objects) const {
  const bool is_in_graph = usage_.has_links(objects);
  if (is_in_graph && (write.group->how.mode != Mode::kLibrary || write.event->is_pointer))
    return false;
  return usage_.device_touches(&Facts::device_writes,
                               Targets::anywhere_in(is_in_graph ? objects : write.group->objects),
                               kFar);
}

void NeedFinder::add_access(Need need, const ObjectSet& objects) {
  const Event& event = *need.event;
  const bool is_write = need.kind == Kind::kWrite;
  const bool is_link =
      is_write && usage_.changes_link({.targets = need.targets, .size = need.size});
  if (need.group->attached_to && objects.test(*need.group->attached_to)) return;
  const bool is_written = usage_.device_touches(&Facts::device_writes, need.targets, need.size);
  if (!is_write && !is_written) return;
  const Facts& first = usage_[objects.find_first()];
  const bool is_there_already =
      event.is_static_value && (first.is_declared || !first.declarations.empty());
  if (is_write && is_there_already) return;
  const bool is_used =
      is_written || usage_.device_touches(&Facts::device_reads, need.targets, need.size);
  if (is_write && !is_used && !may_be_undone(need, objects)) return;
  need.is_beside_results = need.is_optional = is_write && !is_used && usage_.has_links(objects);
  // A fetch for other data may take this along, as after a swap.
  const bool depends_on_others = is_link || !usage_.is(&Facts::after_write, objects, event.point);
  const ObjectSet& relevant = depends_on_others ? need.group->objects : objects;
  need.sends = is_write && usage_.is(&Facts::before_use, relevant, event.point);
  need.is_first = !usage_.is(&Facts::after_use,
                             need.group->is_graph ? need.group->objects : objects, event.point);
  need.is_of_all =
      need.group->is_graph && is_write && (is_link || need.is_first) && !need.is_beside_results;
  if (need.group->how.mode == Mode::kLibrary) need.root = need.base;
  if (need.group->is_graph) return add_to_graph(std::move(need), objects);
  if (event.is_nonblocking && is_write) add_completions(need);
  needs_.push_back(std::move(need));
}

// A new block that no link leads to yet is not on the device. It goes there with the link.
bool NeedFinder::is_unlinked(const Need& need, const ObjectSet& objects) const {
  if (!need.base || !symbols_[*need.base].is_storage() || objects.intersects(need.group->roots))
    return false;
  const std::vector<const Event*>& births = usage_[objects.find_first()].births;
  const auto birth = llvm::find_if(llvm::reverse(births), [&](const Event* one) {
    return one->base == need.base && one->point <= need.event->point;
  });
  if (birth == births.rend()) return false;
  PointId last = need.event->point;
  for (const Step* loop : loops_around(need.event->step)) {
    if (!loop->holds((*birth)->point)) last = loop->last;
  }
  const auto first = std::ranges::lower_bound(link_writes_, (*birth)->point, {}, &Event::point);
  return std::none_of(first, std::ranges::upper_bound(link_writes_, last, {}, &Event::point),
                      [&](const Event* write) {
                        const bool stores_other = write->stored && write->stored != need.base &&
                                                  symbols_[*write->stored].is_storage();
                        return !stores_other &&
                               flow_.pointers
                                   .load(write->is_pointer ? write->targets
                                                           : write->targets.shifted(Offsets::any()))
                                   .objects()
                                   .intersects(objects);
                      });
}

std::optional<SymbolId> NeedFinder::root_above(SymbolId pointer, const Group& group, State state,
                                               int depth) const {
  const ObjectSet objects = usage_.tracked_of(symbols_[pointer].targets);
  if (objects.empty() || !group.objects.contains(objects) || depth > 2 * limits::kDeepestName)
    return std::nullopt;
  if (group.roots.contains(objects)) return pointer;
  const std::vector<Polynomial> holders = symbols_[pointer].holders;
  for (const Polynomial& holder : holders) {
    const std::optional<SymbolId> owner = symbols_.base_of(holder);
    if (!owner || !usage_.changes_link({.targets = symbols_.targets_of(holder), .size = 1}) ||
        symbols_.base_of(flow_.memory.load_pointer(state, holder)) != pointer)
      continue;
    if (const std::optional<SymbolId> root = root_above(*owner, group, state, depth + 1))
      return root;
  }
  return std::nullopt;
}

// Each root that may lead to the data gets a need of its own.
void NeedFinder::add_to_graph(Need need, const ObjectSet& objects) {
  const Group& group = *need.group;
  if (is_unlinked(need, objects)) return;
  if (group.how.mode == Mode::kStruct && need.is_of_all && need.sends && !need.is_first)
    return failures_.push_back({&group, need.event->span, "its pointers change between kernels"});
  std::vector<std::optional<SymbolId>> roots;
  for (const ObjectId root : group.roots) {
    if (groups_.linked_from(only(root)).intersects(objects))
      roots.push_back(usage_.sole_instance(root));
  }
  if (roots.empty() || llvm::is_contained(roots, std::nullopt) ||
      (roots.size() > 1 && group.roots.contains(objects)))
    roots = {need.base ? root_above(*need.base, group, need.event->state) : std::nullopt};
  for (const std::optional<SymbolId>& root : roots) {
    need.root = root;
    if (need.event->is_nonblocking && need.kind == Kind::kWrite) add_completions(need);
    needs_.push_back(need);
  }
}

// A nonblocking receive fills its buffer until a wait, so each wait that may end it sends the buffer.
void NeedFinder::add_completions(const Need& write) {
  const ObjectSet objects = usage_.tracked_of(write.targets);
  Search(flow_, write.event->point).forward([&](PointId point, Time horizon) {
    for (const Event* event : flow_.points[point].events) {
      if (event->is_use() && event->targets.objects().intersects(objects)) return Verdict::kStop;
      if (event->kind != EventKind::kComplete) continue;
      Need& send = needs_.emplace_back(write);
      send.event = event;
      send.only_sends = true;
      for (const Step* step = write.event->step; !step->holds(point); step = step->parent) {
        if (send.region) send.region = seen_outside(*send.region, *step, symbols_);
        if (step->kind == Step::Kind::kLoop) horizon = std::min(horizon, step->start);
        if (send.region && step->kind != Step::Kind::kLoop)
          send.region->is_sure = write.region->is_sure;
      }
      if (send.base && symbols_[*send.base].since >= horizon) send.base.reset();
      if (!send.base ||
          (send.region && symbols_.since(hull_of(*send.region, symbols_).end()) >= horizon))
        send.region.reset();
    }
    return Verdict::kGoOn;
  });
}

// Nothing may be mapped until the program has chosen its device. What is alive by then is mapped and
// sent just after.
void NeedFinder::defer_to(const Event& choice) {
  std::vector<Need> deferred;
  std::erase_if(needs_, [&](const Need& need) {
    if (need.event->point >= choice.point) return false;
    const ObjectSet objects = usage_.tracked_of(need.targets);
    const bool is_used = usage_.is(
        &Facts::before_use, need.group->is_graph ? need.group->objects : objects, choice.point);
    if (!is_used || (need.kind != Kind::kMap && !need.sends)) return true;
    const auto is_same = [&](const Need& other) {
      return other.kind == need.kind && other.base == need.base && other.root == need.root;
    };
    if (llvm::any_of(deferred, is_same)) return true;
    if (!usage_.are_single(need.group->roots))
      failures_.push_back(
          {need.group, need.event->span, "it is made before the program chooses its device"});
    Need& later = deferred.emplace_back(need);
    later.event = &choice;
    later.region.reset();
    later.size = kFar;
    return true;
  });
  llvm::append_range(needs_, deferred);
}

// A kernel that is handed an inner block finds it on the device only while a link leads to it.
void NeedFinder::check_captures(const Kernel& kernel) {
  for (const Kernel::Capture& capture : kernel.captures) {
    const std::optional<SymbolId> base = symbols_.base_of(capture.address);
    const ObjectSet objects = usage_.tracked_of(symbols_.targets_of(capture.address));
    if (objects.empty()) continue;
    const Group& group = groups_.of(objects);
    if (group.is_graph && group.how.mode != Mode::kPerKernel &&
        (!base || !root_above(*base, group, kernel.site.state)))
      failures_.push_back({&group, kernel.directive->span,
                           "this kernel may use a part of it that is not linked to the rest"});
  }
}

// A graph is unmapped before the first of its blocks is freed for good, if that always happens.
void NeedFinder::add_early_unmapping(const Group& group) {
  const std::optional<SymbolId> root =
      group.roots.count() == 1 ? usage_.sole_instance(group.roots.find_first()) : std::nullopt;
  if (!root) return;
  const Event* birth = usage_[group.roots.find_first()].births.front();
  const Event* first = nullptr;
  for (const ObjectId object : group.objects - group.roots) {
    for (const Event* death : usage_[object].deaths) {
      const bool is_last_use = !usage_.is(&Facts::before_use, group.objects, death->point);
      if (is_last_use && (!first || death->point < first->point)) first = death;
    }
  }
  if (!first) return;
  needs_.push_back({Kind::kUnmap, first, birth, &group, birth->targets, kFar, root, {}, root});
  needs_.back().is_optional = true;
}

}  // namespace

std::vector<Need> find_needs(const Usage& usage, const Groups& groups,
                             std::vector<Failure>& failures) {
  return NeedFinder(usage, groups, failures).find();
}

}  // namespace ferry::placement
