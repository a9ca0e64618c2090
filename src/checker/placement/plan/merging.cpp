// Makes `enter data copyin` of a mapping and its first send, and `exit data copyout` of the last
// fetch and the unmapping. The two must be partners on every path, with nothing between them. A mapping
// whose partner is an unmapping, as of a vector that has yet to grow, goes altogether.
#include <llvm/ADT/STLExtras.h>

#include "checker/placement/plan/schedule.h"

namespace ferry::placement {
namespace {

using Form = Datum::Form;
using Partners = std::set<Line*>;

// The lines of that motion which come next in the direction. Nothing, if anything else may.
std::optional<Partners> partners_of(const Line& line, Motion motion, const Schedule& schedule) {
  const bool goes_back = motion < line.motion;
  Partners partners;
  for (const Transfer& own : line.transfers) {
    const auto by_transfer = [&](const Transfer& other, Time horizon) {
      const bool is_same = schedule.covers(other.datum, own.datum, horizon) &&
                           own.datum.objects == other.datum.objects;
      if (other.line->motion != motion || !is_same ||
          other.line->calls_library() != line.calls_library())
        return Verdict::kFound;
      partners.insert(other.line);
      return Verdict::kStop;
    };
    const auto by_event = [](const Event& event, Time) {
      return event.on_device ? Verdict::kFound : Verdict::kGoOn;
    };
    const Schedule::Visitor visitor{by_transfer, by_event, Verdict::kFound};
    if (goes_back ? schedule.find_before(own, visitor) : schedule.find_after(own, visitor))
      return std::nullopt;
  }
  return partners.empty() ? std::nullopt : std::optional(partners);
}

bool can_merge(const Line& line, Motion copy, const Usage& usage) {
  const Form form = line.first().datum.form;
  if (line.is_dropped || line.copies || line.may_be_absent || line.group().attached_to)
    return false;
  // In another call, a directive may update what libferry has mapped. It cannot unmap that.
  const auto is_of_library = [](const Transfer& transfer) {
    return transfer.need->group->how.mode >= Mode::kLibrary;
  };
  if (!line.calls_library() && llvm::any_of(line.transfers, is_of_library)) return false;
  const bool is_openmp =
      usage.flow.pointers.program.reader_of(line.position.statement.file).model ==
      ir::Model::kOpenMp;
  if (line.motion == Motion::kSend && is_openmp && line.spelling.leaks_pointer &&
      !line.calls_library())
    return false;
  if (line.motion == Motion::kFetch && !line.spelling.length.empty()) return false;
  if (line.motion != copy || copy == Motion::kMap) return true;
  return form == Form::kWhole ||
         (form == Form::kGraph && (copy == Motion::kSend || line.calls_library()));
}

// The lines of the two motions that only ever meet each other.
std::vector<Line*> find_partners(const Schedule& schedule, Motion copy, Motion life) {
  std::map<Line*, Partners> candidates;
  for (Line& line : schedule.lines) {
    if ((line.motion != copy && line.motion != life) || !can_merge(line, copy, schedule.usage))
      continue;
    // A declared global is present already, so mapping it would not copy it.
    const bool is_declared = llvm::any_of(line.transfers, [&](const Transfer& transfer) {
      return llvm::any_of(transfer.datum.targets, [&](const Target& target) {
        return schedule.usage.tracked.test(target.object) &&
               schedule.usage[target.object].is_declared;
      });
    });
    if (is_declared) continue;
    if (const auto partners = partners_of(line, line.motion == copy ? life : copy, schedule))
      candidates[&line] = *partners;
  }
  const auto has_lost_partner = [&](const auto& entry) {
    return llvm::any_of(entry.second, [&](Line* partner) { return !candidates.contains(partner); });
  };
  while (std::erase_if(candidates, has_lost_partner) > 0) continue;
  std::vector<Line*> lines;
  llvm::append_range(lines, llvm::make_first_range(candidates));
  return lines;
}

void merge(Schedule& schedule, Motion copy, Motion life) {
  for (Line* line : find_partners(schedule, copy, life)) {
    line->is_dropped = line->motion == life;
    line->motion = life;
    line->copies = true;
  }
}

}  // namespace

void merge(Schedule& schedule) {
  for (Line* idle : find_partners(schedule, Motion::kMap, Motion::kUnmap)) idle->is_dropped = true;
  merge(schedule, Motion::kSend, Motion::kMap);
  merge(schedule, Motion::kFetch, Motion::kUnmap);
}

}  // namespace ferry::placement
