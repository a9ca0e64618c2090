#include "checker/placement/plan/placer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "checker/placement/limits.h"
#include "checker/placement/plan/options.h"
#include "checker/placement/usage/search.h"

namespace ferry::placement {
namespace {

using Form = Datum::Form;
using Kind = Need::Kind;

// A need in the source, at a statement in the source.
using Origin = std::tuple<const ir::Node*, const ir::Node*, Kind, bool>;
using Key = std::pair<Origin, Position>;

struct Pin {
  Form form = Form::kWhole;
  bool fetches = false;
  bool sends = false;
};

struct Choice {
  const Step* step = nullptr;
  Datum datum;
  std::optional<Spelling> before;
  std::optional<Spelling> after;
  double cost = 0;  // each time
  std::optional<Region> accessed;
};

// The points of one object's barriers, in order.
struct Barriers {
  std::set<PointId> uses;
  std::set<PointId> writes;
  std::set<PointId> deaths;
  std::set<PointId> sends;
  std::set<PointId> fetches;  // and unmappings
};

Origin origin_of(const Need& need) {
  return {need.event->code, need.cause->code, need.kind, need.is_of_all};
}

std::optional<Key> key_of(const Need& need, const Step& step) {
  const std::optional<Site>& site = step.before ? step.before : step.after;
  if (!site) return std::nullopt;
  return Key{origin_of(need), site->position};
}

// Of equals, the outermost. A few small copies may stand for a large one, but very many do not.
const Choice& cheapest(const std::vector<Choice>& choices) {
  const double fewest = choices.back().step->frequency;
  return *std::ranges::min_element(choices.rbegin(), choices.rend(), {}, [&](const Choice& choice) {
    const bool is_one_of_many = choice.step->frequency > limits::kMostSmallCopies * fewest;
    return choice.step->frequency *
           (choice.cost + (is_one_of_many ? limits::kLatencyOfManyCopies : 0));
  });
}

// A name that the host may never come to use may go through a null pointer, or out of bounds.
// A section's guard sees to the loops that it comes from.
bool is_safe_to_evaluate(const Spelling& spelling, const Datum& datum, const Outlook& outlook) {
  if (outlook.is_conditional && spelling.may_fault) return false;
  const auto is_tested = [&](const Polynomial& rounds) {
    return datum.form == Form::kSection && llvm::is_contained(datum.hull->counts, rounds);
  };
  return !spelling.has_subscript || (!outlook.is_conditional && !outlook.has_uncounted_loop &&
                                     llvm::all_of(outlook.doubtful_rounds, is_tested));
}

// The line has to suit one more call. One element is enough to find a mapping by.
void add_call(Line& line, const Spelling& spelling) {
  Spelling& common = line.spelling;
  common.may_be_empty |= spelling.may_be_empty;
  common.guard.add(spelling.guard);
  if (common.subscript == spelling.subscript) return;
  common.subscript = "[0:1]";
  common.guard = {};
}

class Placer {
 public:
  Placer(const std::vector<Need>& needs, const Usage& usage, const Groups& groups,
         const report::Sources& sources, const FitsLine& fits, GuardedSections sections)
      : needs_(needs),
        usage_(usage),
        groups_(groups),
        sources_(sources),
        fits_(fits),
        sections_(sections),
        symbols_(usage.flow.symbols) {}

  Lines place(std::vector<Failure>& failures);

 private:
  void start_afresh();
  bool settle();
  void meet(const Need& need);
  std::vector<Outlook> outlooks(const Need& need) const;
  bool can_pass(const Need& need, const Step& step) const;
  std::vector<Option> options(const Need& need, const Outlook& outlook);
  std::optional<Choice> choose(const Need& need, const Outlook& outlook, const Pin* pin);
  bool is_clear(const Need& need, const Outlook& outlook, const Datum& datum, bool sends);
  const std::optional<Spelling>& spelled(const Datum& datum, const Need& need,
                                         const std::optional<Site>& site);
  void adopt(const Need& need, const Choice& choice);
  void add_transfer(const Need& need, const Choice& choice, Motion motion);
  bool suits_other_calls(Line& line) const;

  const std::vector<Need>& needs_;
  const Usage& usage_;
  const Groups& groups_;
  const report::Sources& sources_;
  const FitsLine& fits_;
  GuardedSections sections_;
  Symbols& symbols_;

  std::map<Position, std::vector<const Site*>> sites_;
  std::map<ObjectId, Barriers> barriers_;
  std::map<Key, Pin> pins_;
  std::set<std::pair<Key, Form>> bans_;
  std::map<std::tuple<PointId, Form, SymbolId, Polynomial, Polynomial, const Need*>,
           std::optional<Spelling>>
      spellings_;
  std::map<std::pair<const Need*, const Step*>, std::vector<Option>> graph_options_;
  std::map<std::tuple<Position, Motion, std::string>, Line> lines_;
  std::vector<const Need*> unmet_;
  bool has_changed_ = false;
  bool has_new_ban_ = false;
};

Lines Placer::place(std::vector<Failure>& failures) {
  for (const Step& step : usage_.flow.steps) {
    if (step.before) sites_[step.before->position].push_back(&*step.before);
    if (step.after) sites_[step.after->position].push_back(&*step.after);
  }
  while (!settle()) continue;
  for (const Need* need : unmet_) {
    const char* const reasons[] = {"it cannot be named with its size after this allocation",
                                   "there is no place to unmap it before this",
                                   "there is no place to map it again as it grows",
                                   "there is no place to fetch it for this read",
                                   "there is no place to send it after this write"};
    failures.push_back({need->group, need->cause->span, reasons[static_cast<int>(need->kind)],
                        need->kind == Kind::kMap ? usage_.tracked_of(need->targets) : ObjectSet()});
  }
  Lines lines;
  for (auto& [key, line] : lines_) lines.push_back(std::move(line));
  for (Line& line : lines) {
    for (Transfer& transfer : line.transfers) transfer.line = &line;
  }
  return lines;
}

void Placer::start_afresh() {
  pins_.clear();
  barriers_.clear();
  has_new_ban_ = false;
  for (const ObjectId object : usage_.tracked) {
    Barriers& barriers = barriers_[object];
    for (const Event* death : usage_[object].deaths) barriers.deaths.insert(death->point);
    for (const Event* use : usage_[object].uses) {
      barriers.uses.insert(use->point);
      if (use->kind == Event::Kind::kWrite) barriers.writes.insert(use->point);
    }
  }
}

// Returns whether it got through with no new ban.
bool Placer::settle() {
  start_afresh();
  for (has_changed_ = true; std::exchange(has_changed_, false) && !has_new_ban_;) {
    lines_.clear();
    unmet_.clear();
    for (const Need& need : needs_) meet(need);
  }
  if (has_new_ban_) return false;
  for (auto& [key, line] : lines_) {
    if (suits_other_calls(line)) continue;
    for (const Transfer& transfer : line.transfers)
      has_new_ban_ |=
          bans_.emplace(*key_of(*transfer.need, *transfer.step), transfer.datum.form).second;
  }
  return !has_new_ban_;
}

// Mapping and unmapping happen just as often as the birth. They may arise elsewhere, as where the
// device is chosen or at the death of one of a graph's many blocks, and then leave the loops and
// branches that the birth is not in.
bool Placer::can_pass(const Need& need, const Step& step) const {
  if (!need.is_birth_or_death() || step.kind == Step::Kind::kStatement ||
      step.kind == Step::Kind::kCall)
    return true;
  if (need.cause != need.event) return !step.holds(need.cause->point);
  return need.kind == Kind::kUnmap && step.kind == Step::Kind::kBranch && !step.has_statements;
}

// From the innermost, up to the first that is pinned.
std::vector<Outlook> Placer::outlooks(const Need& need) const {
  std::vector<Outlook> found;
  Outlook outlook{need.event->step, need.region};
  for (; outlook.step && can_pass(need, *outlook.step); outlook.step = outlook.step->parent) {
    const Step& step = *outlook.step;
    if (outlook.region) outlook.region = seen_outside(*outlook.region, step, symbols_);
    outlook.is_conditional |= step.kind == Step::Kind::kBranch && step.has_statements;
    if (step.kind == Step::Kind::kLoop) {
      outlook.horizon = step.start;
      outlook.is_repeated = true;
      outlook.has_uncounted_loop |= !step.range;
      if (step.range && !symbols_.is_at_most(1, step.range->count))
        outlook.doubtful_rounds.push_back(step.range->count);
    }
    if (need.cause != need.event && need.is_birth_or_death() &&
        step.kind != Step::Kind::kStatement && step.kind != Step::Kind::kCall)
      found.clear();
    const std::optional<Key> key = key_of(need, step);
    if (key) found.push_back(outlook);
    if (key && pins_.contains(*key)) break;
  }
  return found;
}

void Placer::meet(const Need& need) {
  const ObjectSet objects = usage_.tracked_of(need.targets);
  const bool is_wanted =
      !need.is_access() || need.sends ||
      (need.kind == Kind::kRead && usage_.is(&Facts::after_write, objects, need.event->point));
  const auto first_pin = pins_.lower_bound(
      {origin_of(need), {.statement = {.file = std::numeric_limits<ir::Id>::min()}}});
  if (!is_wanted && (first_pin == pins_.end() || first_pin->first.first != origin_of(need))) return;
  std::vector<Choice> choices;
  for (const Outlook& outlook : outlooks(need)) {
    const Key key = *key_of(need, *outlook.step);
    const auto pin = pins_.find(key);
    const bool is_pinned = pin != pins_.end();
    if ((!is_wanted && !is_pinned) || (!choices.empty() && need.is_birth_or_death())) continue;
    std::optional<Choice> choice = choose(need, outlook, is_pinned ? &pin->second : nullptr);
    if (choice && is_pinned) choices.clear();
    if (choice) choices.push_back(std::move(*choice));
    if (is_pinned && choices.empty() && is_wanted)
      has_new_ban_ |= bans_.emplace(key, pin->second.form).second;
  }
  if (!choices.empty()) return adopt(need, cheapest(choices));
  if (is_wanted && !need.is_optional) unmet_.push_back(&need);
}

// Those of a graph are costly to find, and each round asks for them again.
std::vector<Option> Placer::options(const Need& need, const Outlook& outlook) {
  const Step& step = *outlook.step;
  if (const auto known = graph_options_.find({&need, &step}); known != graph_options_.end())
    return known->second;
  const auto name_root = [&](const Datum& graph) -> std::optional<Root> {
    const std::optional<Site>& site = step.before ? step.before : step.after;
    const std::optional<Spelling>& root = spelled(graph, need, site);
    if (!root) return std::nullopt;
    return Root{root->type, Names(usage_, sources_, *site).is_fortran(), root->rank};
  };
  std::vector<Option> found = options_for(need, outlook, usage_, groups_, name_root);
  if (need.group->is_graph) graph_options_[{&need, &step}] = found;
  return found;
}

std::optional<Choice> Placer::choose(const Need& need, const Outlook& outlook, const Pin* pin) {
  const Step& step = *outlook.step;
  std::optional<Choice> best;
  for (const Option& option : options(need, outlook)) {
    const Datum& datum = option.datum;
    if ((pin && pin->form != datum.form) || bans_.contains({*key_of(need, step), datum.form}))
      continue;
    const bool is_access = need.is_access();
    const bool sends = need.sends || (pin && pin->sends && is_access);
    const bool skips_fetch =
        need.kind == Kind::kWrite && (option.is_overwritten || need.only_sends);
    const bool fetches =
        is_access &&
        ((pin && pin->fetches) ||
         (!skips_fetch && usage_.is(&Facts::after_write, datum.objects, need.event->point)));
    const double cost = (limits::kCopyLatency + option.bytes) * (fetches && sends ? 2 : 1) +
                        (key_of(need, step)->second.needs_block ? 1 : 0);
    if ((best && best->cost <= cost) || !is_clear(need, outlook, datum, sends)) continue;
    Choice choice{&step, datum, {}, {}, cost, outlook.region};
    const bool stands_before = fetches || need.kind == Kind::kUnmap || need.kind == Kind::kRemap;
    const bool stands_after = sends || need.kind == Kind::kMap || need.kind == Kind::kRemap;
    if (stands_before) choice.before = spelled(datum, need, step.before);
    if (stands_after) choice.after = spelled(datum, need, step.after);
    if ((stands_before && !choice.before) || (stands_after && !choice.after)) continue;
    const std::optional<Spelling>& spelling = choice.before ? choice.before : choice.after;
    choice.cost += spelling && spelling->needs_alias ? cost * limits::kPenaltyOfAlias : 0;
    if (!spelling || is_safe_to_evaluate(*spelling, datum, outlook)) best = std::move(choice);
  }
  return best;
}

bool Placer::is_clear(const Need& need, const Outlook& outlook, const Datum& datum, bool sends) {
  const Step& step = *outlook.step;
  const Step& range = step.recursion ? *step.recursion : step;
  const bool is_in_order = !outlook.is_repeated && !step.recursion;
  const PointId first = is_in_order && need.kind == Kind::kMap ? need.event->point : range.first;
  const PointId last = is_in_order && !sends && need.kind != Kind::kMap && need.kind != Kind::kRemap
                           ? need.event->point
                           : range.last;
  const auto has_one = [&](const std::set<PointId>& points) {
    const auto next = points.upper_bound(first);
    return next != points.end() && *next < last;
  };
  for (const ObjectId object : datum.objects) {
    const Barriers& barriers = barriers_[object];
    if (has_one(barriers.writes)) return false;
    if (need.kind == Kind::kRead && !sends) continue;
    if (has_one(barriers.uses) || has_one(barriers.fetches)) return false;
    if (!need.is_access() && has_one(barriers.sends)) return false;
    const bool outlives_block = datum.is_of_graph() && !need.group->roots.test(object);
    if (need.kind == Kind::kUnmap || outlives_block) continue;
    // An earlier death in the statement is of another block, as in `realloc`.
    const auto death = barriers.deaths.upper_bound(is_in_order ? need.event->point : first);
    if (death != barriers.deaths.end() && *death < last) return false;
  }
  return true;
}

const std::optional<Spelling>& Placer::spelled(const Datum& datum, const Need& need,
                                               const std::optional<Site>& site) {
  static const std::optional<Spelling> nothing;
  if (!site || !fits_(site->position)) return nothing;
  const Hull hull = datum.hull.value_or(Hull());
  const auto [entry, is_new] =
      spellings_.try_emplace({site->point, datum.form, datum.base, hull.start, hull.bytes,
                              datum.is_of_members() || !hull.length_tells ? &need : nullptr});
  if (is_new) entry->second = spell(datum, *need.group, usage_, Names(usage_, sources_, *site));
  const bool has_call =
      datum.is_of_graph() ||
      usage_.flow.pointers.program.unit(site->activation->function().unit).model ==
          ir::Model::kOpenAcc;
  if (entry->second && entry->second->leaks_pointer && need.kind == Kind::kMap && !has_call)
    return nothing;
  const bool is_part = datum.form == Form::kSection || datum.form == Form::kElements;
  if (entry->second && entry->second->guard.may_fail() && is_part &&
      sections_ == GuardedSections::kAvoided)
    return nothing;
  // A global pointer is attached by the directive that names it.
  if (entry->second && need.is_birth_or_death() && need.group->attached_to &&
      entry->second->name != usage_.flow.pointers.objects[*need.group->attached_to].variable->name)
    return nothing;
  return entry->second;
}

void Placer::adopt(const Need& need, const Choice& choice) {
  const auto [entry, is_new] = pins_.try_emplace(*key_of(need, *choice.step), choice.datum.form);
  Pin& pin = entry->second;
  has_changed_ |= is_new || (choice.before && !pin.fetches) || (choice.after && !pin.sends);
  pin.fetches |= choice.before.has_value();
  pin.sends |= choice.after.has_value();
  if (choice.before)
    add_transfer(need, choice, !need.is_access() ? Motion::kUnmap : Motion::kFetch);
  if (choice.after) add_transfer(need, choice, !need.is_access() ? Motion::kMap : Motion::kSend);
}

void Placer::add_transfer(const Need& need, const Choice& choice, Motion motion) {
  const bool is_before = motion == Motion::kFetch || motion == Motion::kUnmap;
  const Site& site = is_before ? *choice.step->before : *choice.step->after;
  const Spelling& spelling = is_before ? *choice.before : *choice.after;
  // The extent of what is unmapped is only for the reader, and may differ from call to call.
  const std::string text = choice.datum.form == Form::kLabel
                               ? spelling.name
                               : spelling.text() + (choice.datum.is_of_graph() ? " " : "") +
                                     llvm::join(spelling.members, ",") + spelling.elements +
                                     spelling.guard.all_tests();
  Line& line = lines_.try_emplace({site.position, motion, text}, site.position, motion, spelling)
                   .first->second;
  add_call(line, spelling);
  auto transfer = llvm::find_if(
      line.transfers, [&](const Transfer& other) { return other.site.point == site.point; });
  if (transfer == line.transfers.end())
    transfer = line.transfers.insert(transfer, {site, choice.step, choice.datum, &need});
  if (motion == Motion::kSend) transfer->changes.push_back(choice.accessed);
  line.copies = need.is_repeated;
  if (motion == Motion::kMap) return;
  for (const ObjectId object : choice.datum.objects)
    has_changed_ |=
        (is_before ? barriers_[object].fetches : barriers_[object].sends).insert(site.point).second;
}

// In a call that does not need the line, it has to name data that is never mapped. Only OpenACC can
// say that this is meant.
bool Placer::suits_other_calls(Line& line) const {
  const Mode mode = line.group().how.mode;
  if (llvm::any_of(line.transfers, [&](const Transfer& transfer) {
        return transfer.datum.is_of_graph() && transfer.need->group->how.mode != mode;
      }))
    return false;
  for (const Site* site : sites_.at(line.position)) {
    if (llvm::any_of(line.transfers, [&](const Transfer& transfer) {
          return transfer.site.activation == site->activation;
        }))
      continue;
    const Targets named =
        line.spelling.route.follow(*site->activation->frame, usage_.flow.pointers);
    const bool is_same_code =
        &site->activation->function() == &line.first().site.activation->function();
    const bool is_openacc = Names(usage_, sources_, *site).unit.model == ir::Model::kOpenAcc;
    if (!is_same_code || !is_openacc || line.motion == Motion::kMap ||
        line.first().datum.is_of_graph() || !usage_.tracked_of(named).empty())
      return false;
    line.may_be_absent = true;
    line.spelling.guard.doubt_all();
  }
  return true;
}

}  // namespace

Lines place(const std::vector<Need>& needs, const Usage& usage, const Groups& groups,
            const report::Sources& sources, const FitsLine& fits, GuardedSections sections,
            std::vector<Failure>& failures) {
  return Placer(needs, usage, groups, sources, fits, sections).place(failures);
}

}  // namespace ferry::placement
