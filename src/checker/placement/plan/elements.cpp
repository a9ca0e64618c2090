#include "checker/placement/plan/elements.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "checker/placement/limits.h"
#include "checker/placement/naming/designator.h"
#include "checker/placement/naming/shape.h"

namespace ferry::placement {
namespace {

// One subscript that could be `i`.
struct Pick {
  const Selector* selector = nullptr;
  const Subscript* subscript = nullptr;
  Elements values;
  double share = 1;  // of the array
};

std::vector<const Subscript*> subscripts_of(const Designator& designator) {
  std::vector<const Subscript*> all;
  for (const Selector& selector : designator.selectors)
    llvm::append_range(all, llvm::make_pointer_range(selector.subscripts));
  return all;
}

// As in `mesh->cell`, where nothing says that the root points at more than one.
bool is_one_struct(const Selector& selector) {
  const std::vector<Subscript>& subscripts = selector.subscripts;
  return selector.member.empty() && subscripts.size() == 1 && !subscripts[0].extent &&
         subscripts[0].index == Polynomial(0);
}

class Picker {
 public:
  Picker(const Need& access, const Root& root, const Outlook& outlook, const Usage& usage)
      : access_(access),
        root_(root),
        statement_(*outlook.step),
        horizon_(outlook.horizon),
        usage_(usage),
        event_(*access.event),
        symbols_(usage.flow.symbols) {}

  std::optional<Option> option() const;

 private:
  bool is_unconditional() const;
  std::optional<Elements> run_of(const Polynomial& start, std::int64_t size) const;
  std::optional<Polynomial> entry_of(const Polynomial& index) const;
  std::optional<Elements> list_of(const Polynomial& index) const;
  double share_of(const Elements& values, const Subscript& subscript) const;
  bool can_be_picked(const Subscript& subscript, bool is_in_one_array) const;
  Polynomial mover_of(const Pick& pick) const;
  bool is_moved_by(const Polynomial& mover, const Step& loop) const;
  std::optional<Pick> best_pick(const Designator& designator) const;
  bool is_overwritten(const Designator& designator, const Pick& pick) const;
  std::string text_of(const Selector& selector, const Pick& pick) const;

  const Need& access_;
  const Root& root_;
  const Step& statement_;
  Time horizon_;
  const Usage& usage_;
  const Event& event_;
  Symbols& symbols_;
};

// A subscript that the host may pass over may be out of bounds, which libferry would not take.
bool Picker::is_unconditional() const {
  for (const Step* step = event_.step; step != statement_.parent; step = step->parent) {
    const bool is_even = step->range && symbols_.since(step->range->count) < horizon_;
    if (step->kind == Step::Kind::kBranch || step->leaves_early ||
        (step->kind == Step::Kind::kLoop && !is_even))
      return false;
  }
  return event_.region && event_.region->is_sure;
}

// The values that `start` takes within the statement, if they follow each other at that distance.
std::optional<Elements> Picker::run_of(const Polynomial& start, std::int64_t size) const {
  const std::optional<Region> all = swept_to({start, size}, event_, statement_, symbols_);
  if (!all) return std::nullopt;
  const Hull hull = hull_of(*all, symbols_);
  if (all->repeats.size() == 1 && symbols_.are_equal(all->repeats[0].stride, size))
    return Elements{hull.start, all->repeats[0].count};
  const std::optional<Polynomial> count = in_elements(hull.bytes, size, symbols_);
  return hull.is_filled && count ? std::optional(Elements{hull.start, *count}) : std::nullopt;
}

// The address from which the subscript was loaded.
std::optional<Polynomial> Picker::entry_of(const Polynomial& index) const {
  const std::optional<SymbolId> value = symbols_.opened_since(index, horizon_).as_symbol();
  if (!value || symbols_[*value].kind != Symbol::Kind::kLoaded) return std::nullopt;
  return symbols_[*value].operands[0];
}

std::optional<Elements> Picker::list_of(const Polynomial& index) const {
  const std::optional<Polynomial> entry = entry_of(index);
  if (!entry) return std::nullopt;
  const Polynomial& address = *entry;
  for (const std::int64_t size : {4, 8}) {
    std::optional<Elements> list = run_of(address, size);
    if (!list ||
        !symbols_.are_equal(usage_.flow.memory.load(event_.state, address, size, false), index) ||
        !is_unchanged(address, size, false, event_, statement_, usage_.flow) ||
        usage_.device_touches(&Facts::device_writes, symbols_.targets_of(address), size))
      continue;
    list->index_size = size;
    return list;
  }
  return std::nullopt;
}

// A count that has nothing to do with the extent may be another name for it, if the range starts
// where arrays do.
double Picker::share_of(const Elements& values, const Subscript& subscript) const {
  const Polynomial count = symbols_.value_of(values.count);
  const std::optional<Polynomial>& extent = subscript.extent;
  const auto is_in_extent = [&](SymbolId id) { return symbols_.value_of(*extent).mentions(id); };
  if (count.is_constant() || (extent && count.any_symbol(is_in_extent)))
    return symbols_.estimate(count) /
           (extent ? std::max(symbols_.estimate(*extent), 1.0) : limits::kUnknownNumber);
  const bool may_be_all = values.index_size == 0 && symbols_.value_of(values.first).is_constant();
  return may_be_all ? 1 : limits::kShareOfHalo;
}

// The path takes all the elements of the arrays before `i`. Unless there is just one, `i` has to fit in
// each, and they have to be long: many short arrays move faster whole than in pieces.
bool Picker::can_be_picked(const Subscript& subscript, bool is_in_one_array) const {
  if (!subscript.index) return false;
  return is_in_one_array || (subscript.is_uniform && subscript.extent &&
                             symbols_.estimate(*subscript.extent) >= limits::kShortestRow);
}

// What varies with the loops as the subscript does: itself, or its place in a list.
Polynomial Picker::mover_of(const Pick& pick) const {
  const Polynomial& index = *pick.subscript->index;
  return pick.values.index_size == 0 ? index : *entry_of(index);
}

bool Picker::is_moved_by(const Polynomial& mover, const Step& loop) const {
  return symbols_.opened_since(mover, loop.start).mentions(loop.range->counter);
}

std::optional<Pick> Picker::best_pick(const Designator& designator) const {
  std::optional<Pick> best;
  bool is_in_one_array = true;
  for (const Selector& selector : designator.selectors) {
    if (is_one_struct(selector)) continue;
    const bool is_first_in_one_array = is_in_one_array;
    for (const Subscript& subscript : selector.subscripts) {
      // All of a Fortran array's subscripts are of the same array.
      const bool fits =
          can_be_picked(subscript, root_.is_fortran ? is_first_in_one_array : is_in_one_array);
      is_in_one_array &= symbols_.are_equal(subscript.extent.value_or(0), 1);
      std::optional<Elements> values = fits ? run_of(*subscript.index, 1) : std::nullopt;
      if (fits && !values) values = list_of(*subscript.index);
      if (!values) continue;
      const Pick pick{&selector, &subscript, *values, share_of(*values, subscript)};
      if (pick.share < (best ? best->share : limits::kLargestShare)) best = pick;
    }
  }
  return best;
}

// Each other subscript has to take all its values, in loops of its own.
bool Picker::is_overwritten(const Designator& designator, const Pick& pick) const {
  std::vector<Polynomial> movers{mover_of(pick)};
  for (const Subscript* subscript : subscripts_of(designator)) {
    if (!subscript->index || subscript == pick.subscript) continue;
    const std::optional<Elements> values = run_of(*subscript->index, 1);
    if (!values || !symbols_.are_equal(values->count, subscript->extent.value_or(0))) return false;
    movers.push_back(*subscript->index);
  }
  const auto moves_one = [&](const Step* loop) {
    return llvm::count_if(movers,
                          [&](const Polynomial& each) { return is_moved_by(each, *loop); }) == 1;
  };
  return designator.fills_element && llvm::all_of(loops_between(event_, statement_), moves_one);
}

// Such as "state", "u[][i]" or "u(:, i)".
std::string Picker::text_of(const Selector& selector, const Pick& pick) const {
  std::vector<std::string> subscripts;
  for (const Subscript& subscript : selector.subscripts) {
    if (&selector != pick.selector || (!root_.is_fortran && &subscript > pick.subscript)) break;
    subscripts.emplace_back(&subscript == pick.subscript ? "i" : root_.is_fortran ? ":" : "");
  }
  if (!subscripts.empty())
    return selector.member + (root_.is_fortran ? "(" + llvm::join(subscripts, ", ") + ")"
                                               : "[" + llvm::join(subscripts, "][") + "]");
  const bool is_root_array = selector.member.empty() && !root_.is_fortran &&
                             (selector.subscripts.size() > 1 || selector.subscripts[0].index != 0);
  return is_root_array ? "[]" : selector.member;
}

std::optional<Option> Picker::option() const {
  if (access_.event != access_.cause || event_.is_nonblocking || !is_unconditional())
    return std::nullopt;
  const std::optional<Designator> designator = designator_of(access_, root_, statement_, usage_);
  const std::optional<Pick> pick = designator ? best_pick(*designator) : std::nullopt;
  if (!pick) return std::nullopt;
  Path path;
  std::vector<std::string> texts;
  for (const Selector& selector : designator->selectors) {
    if (!selector.member.empty()) path.push_back(selector.member);
    if (std::string text = text_of(selector, *pick); !text.empty()) texts.push_back(text);
  }
  Datum datum = members_along({path}, *access_.root, root_, usage_);
  datum.form = Datum::Form::kElements;
  datum.members = {llvm::join(texts, root_.is_fortran ? "%" : ".")};
  datum.elements = pick->values;
  for (const Step* loop : loops_between(event_, statement_))
    datum.elements.rounds.push_back(loop->range->count);
  const double bytes = usage_.estimate_bytes(datum.objects) * pick->share;
  return Option{std::move(datum), bytes, is_overwritten(*designator, *pick)};
}

}  // namespace

std::optional<Option> option_of_elements(const Need& access, const Root& root,
                                         const Outlook& outlook, const Usage& usage) {
  return Picker(access, root, outlook, usage).option();
}

}  // namespace ferry::placement
