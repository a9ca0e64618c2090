#include "report/verdict.h"

#include <functional>
#include <map>

#include "graph/marks.h"
#include "graph/survey.h"
#include "report/wording.h"

namespace ferry {
namespace {

class Verdict {
 public:
  Verdict(const Resolver& resolver, const Root& root, const std::string& root_text,
          const Comparison& comparison)
      : comparison_(comparison), survey_(resolver, root, root_text) {
    examine(root.target.objects, Survey::kRootRoute,
            [this](Address place) { return survey_.path_into_root(place); });
    survey_.run([this](const Survey::Step& step) { return visit(step); });
  }

  std::vector<std::string> lines() const {
    std::vector<std::string> all;
    all.reserve(differing_.size() + absent_.size());
    for (const auto& [key, group] : differing_) all.push_back("differs: " + group.text());
    for (const auto& [route, group] : absent_) all.push_back("not on the device: " + group.text());
    return all;
  }

 private:
  struct Group {
    std::string first_path;
    size_t count = 0;
    Address place = 0;
    size_t distance = SIZE_MAX;  // from the pointer that the path goes through

    std::string text() const { return and_others(first_path, count); }
  };
  using Spell = std::function<std::string(Address)>;

  Survey::Next visit(const Survey::Step& step) {
    if (!step.target) return Survey::Next::kPass;
    if (comparison_.mapped.find(step.target->block.extent.start).empty()) {
      if (step.target->is_suspect || step.is_other) return Survey::Next::kPass;
      Group& group = absent_[step.route];
      if (group.count++ == 0) group.first_path = survey_.path_of(step);
      return Survey::Next::kPass;
    }
    if (step.target->is_neighbour) return Survey::Next::kPass;
    const Objects& objects = step.target->objects;
    if (step.link->has_sections() || seen_.claim(objects.type->id, objects.first)) {
      examine(objects, step.route, [&](Address place) { return survey_.path_into(step, place); });
    }
    prefer_nearest_pointer(step);
    return Survey::Next::kEnter;
  }

  // The rows of a table often share one block. An element is named by the row that it lies in.
  void prefer_nearest_pointer(const Survey::Step& step) {
    const Objects& objects = step.target->objects;
    const Range extent{objects.first, objects.at(objects.count)};
    auto entry = differing_.lower_bound({step.route, ""});
    for (; entry != differing_.end() && entry->first.first == step.route; ++entry) {
      Group& group = entry->second;
      const size_t distance = group.place - read_slot(step.slot);
      if (!extent.contains(group.place) || distance >= group.distance) continue;
      group.distance = distance;
      group.first_path = survey_.path_into(step, group.place);
    }
  }

  void examine(const Objects& objects, size_t route, const Spell& spell) {
    if (objects.count == 0) return;
    const Address end = objects.type->is_flexible ? objects.block.end : objects.at(objects.count);
    const std::vector<Range>& differing = comparison_.differing;
    auto range = std::ranges::upper_bound(differing, objects.first, {}, &Range::end);
    for (; range != differing.end() && range->start < end; ++range) {
      for (Address at = std::max(range->start, objects.first); at < std::min(range->end, end);) {
        at += note_difference(objects, at, route, spell);
      }
    }
  }

  // Returns how many bytes it has dealt with.
  size_t note_difference(const Objects& objects, Address place, size_t route, const Spell& spell) {
    const size_t offset = objects.offset_of(place);
    const size_t rest = rest_of_member(*objects.type, offset);
    const bool is_padding = rest == 0;
    // A member is known by its last byte, so that it counts once however many of its bytes differ.
    if (is_padding || !seen_.claim(kMembers, place + rest - 1)) return std::max<size_t>(rest, 1);
    Group& group = differing_[{route, without_subscripts(name_slot(*objects.type, offset))}];
    if (group.count == 0) group = {.first_path = spell(place), .place = place};
    ++group.count;
    return rest;
  }

  static constexpr uint32_t kMembers = 0;  // the other sets of marks are numbered by type
  static constexpr size_t kCachedPages = 256;

  const Comparison& comparison_;
  Survey survey_;
  Marks marks_;
  Marker seen_{marks_, kCachedPages};
  std::map<std::pair<size_t, std::string>, Group> differing_;
  std::map<size_t, Group> absent_;
};

}  // namespace

bool print_verdict(const Resolver& resolver, const Root& root, const std::string& root_text,
                   const Comparison& comparison, FILE* stream) {
  const std::vector<std::string> lines = Verdict(resolver, root, root_text, comparison).lines();
  if (!stream) return lines.empty();
  if (lines.empty())
    std::fprintf(stream, "ferry: host and device agree on %s\n", root_text.c_str());
  for (const std::string& line : lines) std::fprintf(stream, "ferry: %s\n", line.c_str());
  return lines.empty();
}

}  // namespace ferry
