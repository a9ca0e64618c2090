#include "sanitizer/checks/sections.h"

#include "sanitizer/base/lock.h"
#include "sanitizer/checks/findings.h"
#include "sanitizer/checks/globals.h"
#include "sanitizer/checks/strays.h"
#include "sanitizer/memory/arena.h"
#include "sanitizer/memory/heap.h"
#include "sanitizer/report/reports.h"

namespace ferry::sanitizer {
namespace {

using Action = Section::Action;

// An access this far from a window of a long array still lands beside the window.
constexpr size_t kWidestMargin = size_t{16} << 20;

// The extents of the variables that directives have named, by site and address.
struct KnownExtents : std::map<std::tuple<const Site*, Address, Address>, Range> {};
constexpr size_t kMostKnownExtents = 4096;

class SectionCheck {
 public:
  explicit SectionCheck(Directive& directive) : directive_(directive) {}

  Verdict check(const Section& section) {
    const std::vector<MappingPointer> present = the<Mappings>().present(section.host);
    if (present.size() == 1 && present[0]->host().contains(section.host))
      return {section.host, true};
    if (is_on_device(section.host.start)) check_overwritten(directive_, section.host.start);
    const Range host = within_allocation(section);
    if (!present.empty())
      return check_overlap({host, section.action, section.is_implicit}, *present[0]);
    const auto overlaps = [&](Range other) { return other.overlaps(host); };
    if (const auto sibling = std::ranges::find_if(new_, overlaps); sibling != new_.end())
      return check_siblings(host, *sibling, section.is_implicit);
    if (section.action == Action::kRequire || section.action == Action::kUpdate)
      report_absent(host);
    if (section.action == Action::kMap || section.action == Action::kRequire) new_.push_back(host);
    return {host, false};
  }

 private:
  // Empty if it is not known.
  Range allocation_at(Range section) const {
    const Address address = section.start;
    if (const auto* block = the<Heap>().at(address)) return block->range;
    if (Module* module = the<Modules>().at(address)) return module->find_global(address);
    if (!directive_.host_stack().contains(address)) return {};
    auto& known = the<KnownExtents>();
    if (known.size() == kMostKnownExtents) known.clear();
    const auto [entry, is_new] = known.try_emplace({directive_.site(), address, section.end});
    if (is_new) {
      Variables variables(directive_.frames());
      const auto variable = variables.holding(address);
      if (variable && !variables.may_begin_shared_struct(*variable, section))
        entry->second = variable->object.extent();
    }
    return entry->second;
  }

  Range within_allocation(const Section& section) const {
    const Range host = section.host;
    if (section.action == Action::kRelease || section.action == Action::kUnmap) return host;
    const Range allocation = allocation_at(host);
    directive_.margin = std::max(directive_.margin, std::min(allocation.size(), kWidestMargin));
    if (allocation.empty() || allocation.contains(host)) return host;
    if (std::optional<Story> story = begin_story("range-exceeds-allocation", directive_)) {
      story->tell_allocation(host.start);
      story->send("the section " + story->section(host) + " runs " +
                  bytes_text(host.end - allocation.end) + " past the end of " +
                  story->whole(allocation));
    }
    return {host.start, allocation.end};
  }

  Verdict check_overlap(const Section& section, const Mapping& mapping) const {
    const Range host = section.host;
    const bool takes_part = section.is_implicit || section.action == Action::kRelease;
    if (mapping.host().contains(host) || (takes_part && host.contains(mapping.host())))
      return {host, true};
    if (std::optional<Story> story = begin_story("partially-present", directive_)) {
      story->tell_mapping(mapping);
      if (mapping.has_outlived_storage)
        story->note(nullptr, "that mapping has outlived its variable, whose address is used again");
      story->send("only a part of " + story->section(host) + " is present, since " +
                  story->section(mapping.host()) + " is mapped already");
    }
    if (section.action == Action::kMap || section.action == Action::kRequire) the<Reports>().stop();
    return {intersection(host, mapping.host()), true};
  }

  // The compiler lists a struct's members and their descriptors beside it, in any order.
  Verdict check_siblings(Range host, Range sibling, bool is_implicit) const {
    if (sibling.contains(host) || host.contains(sibling) || is_implicit) return {host, true};
    if (std::optional<Story> story = begin_story("partially-present", directive_)) {
      story->tell_allocation(host.start);
      story->send("this maps " + story->section(host) + " and " + story->section(sibling) +
                  ", which overlap in part");
    }
    the<Reports>().stop();
  }

  void report_absent(Range host) const {
    refuse_if_perhaps_declared(host.start);
    std::optional<Story> story = begin_story("not-present", directive_);
    if (!story) return;
    story->tell_allocation(host.start);
    const auto* block = the<Heap>().at(host.start);
    for (const MappingPointer& other : the<Mappings>().present(block ? block->range : host))
      story->note_directive(other->mapped_at, "this maps only " + story->section(other->host()));
    if (const MappingPointer ended = the<Mappings>().last_at(Side::kHost, host.start))
      story->note_directive(ended->unmapped_at, "this has unmapped it");
    story->send(story->whole(host) + " is not present on the device");
  }

  Directive& directive_;
  std::vector<Range> new_;
};

}  // namespace

bool is_constant(Address host) {
  const Lock lock;
  const Module* module = the<Modules>().at(host);
  return module && module->is_constant(host);
}

std::vector<Verdict> check_sections(Directive& directive, const std::vector<Section>& sections) {
  const Lock lock;
  SectionCheck check(directive);
  std::vector<Verdict> verdicts;
  verdicts.reserve(sections.size());
  for (const Section& section : sections) {
    const bool is_plausible = section.host.start != 0 && !section.host.empty();
    verdicts.push_back(is_plausible ? check.check(section) : Verdict{section.host, true});
    directive.named.push_back(section.host);
    if (section.action == Action::kUpdate || section.action == Action::kUpdateIfPresent)
      directive.note_update(section.host);
  }
  return verdicts;
}

}  // namespace ferry::sanitizer
