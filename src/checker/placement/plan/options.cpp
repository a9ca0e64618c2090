#include "checker/placement/plan/options.h"

#include "checker/placement/naming/shape.h"
#include "checker/placement/plan/elements.h"

namespace ferry::placement {
namespace {

using Form = Datum::Form;

// A section has to be clearly smaller than its array to be worth the longer text.
constexpr double kSectionPenalty = 1.5;

Datum graph_of(SymbolId root, const Usage& usage, const Groups& groups) {
  const ObjectSet own = usage.tracked_of(usage.flow.symbols[root].targets);
  const ObjectSet objects = groups.of(own).is_graph ? groups.linked_from(own) : own;
  return {Form::kGraph,
          root,
          groups.of(own).is_graph ? std::nullopt : usage.block_of(root),
          Targets::anywhere_in(objects),
          kFar,
          objects};
}

void add_of_block(const Need& need, SymbolId base, const std::optional<Region>& region,
                  const Usage& usage, std::vector<Option>& options) {
  Symbols& symbols = usage.flow.symbols;
  const Datum whole = whole_of(base, usage);
  const std::optional<Hull> hull = bounds_of(region, symbols);
  if (usage.has_links(whole.objects)) {
    if (hull && region->repeats.empty())
      options.push_back({{Form::kMember, base, hull, need.targets, need.size, whole.objects},
                         symbols.estimate(hull->bytes),
                         hull->is_exact});
    return;
  }
  const bool is_all = hull && whole.hull && contains(*hull, *whole.hull, symbols);
  const double bytes =
      whole.hull ? symbols.estimate(whole.hull->bytes) : usage.estimate_bytes(whole.objects);
  options.push_back({whole, need.is_first ? 0 : bytes, is_all && hull->is_exact});
  // A vector that grows in this loop is mapped anew as a whole, which is best done once, outside it.
  const std::vector<const Step*> loops = loops_around(need.event->step);
  if (need.kind == Need::Kind::kWrite && !loops.empty() && usage.moves(base, *loops.front()))
    return;
  // Where the host only may access a section, that may lie outside the array.
  if (!hull || !(region->is_sure || (whole.hull && contains(*whole.hull, *hull, symbols)))) return;
  Datum section{Form::kSection, base, hull, whole.targets, kFar, whole.objects};
  section.region = hull->is_filled ? *region : Region{hull->start, hull->bytes};
  const double most = whole.hull ? bytes : std::numeric_limits<double>::max();
  options.push_back({std::move(section),
                     std::min(symbols.estimate(hull->bytes), most) * kSectionPenalty,
                     hull->is_filled});
}

void add_of_members(const Need& need, const Root& root, const Outlook& outlook, const Usage& usage,
                    std::vector<Option>& options) {
  const ObjectSet objects = usage.tracked_of(need.targets);
  const bool is_in_struct = usage.has_links(objects);
  if (const std::optional<Datum> members =
          members_holding(is_in_struct ? need.targets : Targets::anywhere_in(objects),
                          is_in_struct ? need.size : kFar, *need.root, root, usage))
    options.push_back({*members, usage.estimate_bytes(members->objects)});
  if (std::optional<Option> elements = option_of_elements(need, root, outlook, usage))
    options.push_back(std::move(*elements));
}

}  // namespace

Datum whole_of(SymbolId base, const Usage& usage) {
  const ObjectSet objects = usage.tracked_of(usage.flow.symbols[base].targets);
  Datum whole{Form::kWhole, base,   usage.block_of(base), Targets::anywhere_in(objects),
              kFar,         objects};
  if (whole.hull) whole.region = Region{whole.hull->start, whole.hull->bytes};
  return whole;
}

std::vector<Option> options_for(const Need& need, const Outlook& outlook, const Usage& usage,
                                const Groups& groups, RootNamer name_root) {
  const Symbols& symbols = usage.flow.symbols;
  const auto is_steady = [&](const std::optional<SymbolId>& pointer) {
    return pointer && symbols[*pointer].since < outlook.horizon;
  };
  const Group& group = *need.group;
  const bool uses_library = group.how.mode == Mode::kLibrary;
  std::vector<Option> options;
  if (!need.is_access() || need.is_of_all) {
    if (!is_steady(need.root)) return options;
    options.push_back({uses_library || group.is_graph ? graph_of(*need.root, usage, groups)
                                                      : whole_of(*need.root, usage)});
    if (need.kind == Need::Kind::kUnmap && !options.back().datum.is_of_graph())
      options.back().datum.form = Form::kLabel;
    return options;
  }
  if (need.is_beside_results) {
    const std::optional<Root> root =
        is_steady(need.root) ? name_root(graph_of(*need.root, usage, groups)) : std::nullopt;
    if (root) add_of_members(need, *root, outlook, usage, options);
    std::erase_if(options, [&](const Option& option) {
      return !usage.device_touches(&Facts::device_writes, option.datum.targets, option.datum.size);
    });
    return options;
  }
  if (is_steady(need.base)) add_of_block(need, *need.base, outlook.region, usage, options);
  const ObjectSet objects = usage.tracked_of(need.targets);
  const std::optional<SymbolId> sole =
      objects.count() == 1 ? usage.sole_instance(objects.find_first()) : std::nullopt;
  if (sole != need.base && is_steady(sole)) add_of_block(need, *sole, std::nullopt, usage, options);
  // libferry's first send of an array is the one that maps it.
  if (uses_library && need.is_first) options.clear();
  if (!uses_library || !is_steady(need.root)) return options;
  const Datum graph = graph_of(*need.root, usage, groups);
  if (const std::optional<Root> root = group.is_graph ? name_root(graph) : std::nullopt)
    add_of_members(need, *root, outlook, usage, options);
  options.push_back({graph, usage.estimate_bytes(graph.objects) + 1});
  return options;
}

}  // namespace ferry::placement
