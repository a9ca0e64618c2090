// Tells the user what was done for each array, and which transfers are worth porting away.
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "checker/placement/edits/stages.h"

namespace ferry::placement {
namespace {

const char* verb_of(const Line& line) {
  switch (line.motion) {
    case Motion::kMap:
      return line.copies ? "copied in" : "created";
    case Motion::kSend:
      return "sent";
    case Motion::kFetch:
      return "fetched";
    case Motion::kUnmap:
      break;
  }
  return line.copies ? "copied out" : "unmapped";
}

// The access itself, unless that is in a library's header.
ir::Span own_code_at(const Event& cause, const Line& line) {
  const Step* step = cause.step;
  while (step && !step->before) step = step->parent;
  const ir::Span& statement = step ? step->before->position.statement : line.position.statement;
  return statement.contains(cause.span) ? cause.span : statement;
}

class Accountant {
 public:
  Accountant(const Plan& plan, const Editor& editor)
      : plan_(plan), editor_(editor), edits_(editor.edits()) {}

  Account account();

 private:
  std::string place(const ir::Span& span) const;
  std::string name_of(const Group& group, const std::vector<const Transfer*>& transfers) const;
  std::string story_of(const Group& group, const std::vector<const Transfer*>& transfers) const;
  void note_conditions(std::set<std::string>& notes) const;
  void note_repetition(const Transfer& transfer, std::set<std::string>& notes) const;

  const Plan& plan_;
  const Editor& editor_;
  std::vector<report::Edit> edits_;
};

std::string Accountant::place(const ir::Span& span) const {
  std::size_t line = editor_.sources.position(span.file, span.begin).line;
  for (const report::Edit& edit : edits_) {
    if (edit.span.file == span.file && edit.span.end <= span.begin)
      line += llvm::count(edit.text, '\n') - llvm::count(editor_.sources.text(edit.span), '\n');
  }
  return fmt::format("{}:{}", editor_.sources.display_path(span.file), line);
}

std::string Accountant::name_of(const Group& group,
                                const std::vector<const Transfer*>& transfers) const {
  llvm::SetVector<llvm::StringRef> names;
  for (const Transfer* transfer : transfers) {
    if (transfer->line->motion == Motion::kMap)
      names.insert(llvm::StringRef(transfer->line->spelling.name).ltrim('&'));
  }
  if (!names.empty()) return llvm::join(names, ", ");
  const ObjectId first =
      group.roots.empty() ? group.objects.find_first() : group.roots.find_first();
  if (const ir::Variable* variable = plan_.usage.flow.pointers.objects[first].variable;
      variable && !variable->name.empty())
    return variable->name;
  for (const Kernel& kernel : plan_.usage.flow.kernels) {
    for (const Kernel::Capture& capture : kernel.captures) {
      if (plan_.usage.flow.symbols.targets_of(capture.address).objects().intersects(group.objects))
        return capture.item->name;
    }
  }
  return "the data at " + place(plan_.usage[first].uses.front()->span);
}

std::string Accountant::story_of(const Group& group,
                                 const std::vector<const Transfer*>& transfers) const {
  const Demotion& how = group.how;
  const std::string reason =
      how.reason.empty() ? "" : fmt::format(" ({}: {})", place(how.span), how.reason);
  if (how.mode == Mode::kPerKernel) return "copied by each kernel that uses it" + reason;
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> deeds;
  if (plan_.usage[group.roots.find_first()].is_declared) deeds.insert("declared on the device");
  for (const Transfer* transfer : transfers) {
    const Position& position = transfer->site.position;
    deeds.insert(fmt::format("{} {} {}", verb_of(*transfer->line),
                             position.is_after() ? "after" : "before", place(position.statement)));
  }
  return llvm::join(deeds, "; ") + (how.mode == Mode::kLibrary ? ", by libferry" + reason : "");
}

// A loop that holds a kernel is a time loop.
void Accountant::note_repetition(const Transfer& transfer, std::set<std::string>& notes) const {
  const Line& line = *transfer.line;
  const Flow& flow = plan_.usage.flow;
  if (line.motion != Motion::kSend && line.motion != Motion::kFetch && !line.copies) return;
  const auto holds_kernel = [&](const Step* loop) {
    return llvm::any_of(flow.kernels,
                        [&](const Kernel& kernel) { return loop->holds(kernel.site.point); });
  };
  if (llvm::none_of(loops_around(transfer.step), holds_kernel)) return;
  const Event& cause = *transfer.need->cause;
  const std::string what =
      line.spelling.text() +
      (line.spelling.members.empty() ? "" : " (" + llvm::join(line.spelling.members, ", ") + ")");
  notes.insert(
      fmt::format("{}: note: '{}' is {} within a loop of kernels, because the host {} it here",
                  place(own_code_at(cause, line)), llvm::StringRef(what).ltrim('&').str(),
                  line.motion <= Motion::kSend ? "sent" : "fetched",
                  cause.kind == Event::Kind::kRead ? "reads" : "changes"));
}

void Accountant::note_conditions(std::set<std::string>& notes) const {
  static const llvm::Regex condition("^[[:blank:]]*#[[:blank:]]*if", llvm::Regex::Newline);
  std::set<const ir::Function*> functions;
  for (const Frame& frame : plan_.usage.flow.pointers.frames) {
    const ir::Span& span = frame.function->declaration;
    if (!span || frame.function->origin != ir::Function::Origin::kProgram ||
        !functions.insert(frame.function).second)
      continue;
    const llvm::StringRef text = editor_.sources.text(span);
    llvm::SmallVector<llvm::StringRef> found;
    if (!condition.match(text, &found)) continue;
    const auto begin = static_cast<std::uint32_t>(span.begin + (found[0].data() - text.data()));
    notes.insert(place({span.file, begin, begin}) +
                 ": note: the directives are for the #if branches of this build; map again when "
                 "you change its macros");
    return;
  }
}

Account Accountant::account() {
  Account account;
  std::map<const Group*, std::vector<const Transfer*>> by_group;
  std::set<std::string> notes;
  for (const Line& line : plan_.lines) {
    if (line.is_dropped) continue;
    account.uses_library |= line.calls_library();
    account.is_fortran |= line.calls_library() && editor_.is_fortran(line.position.statement.file);
    for (const Transfer& transfer : line.transfers) {
      if (line.unless.empty()) by_group[transfer.need->group].push_back(&transfer);
      if (line.group().how.mode != Mode::kPerKernel && line.unless.empty())
        note_repetition(transfer, notes);
    }
  }
  std::set<std::string> arrays;
  for (const Group& group : plan_.groups->all) {
    std::vector<const Transfer*>& transfers = by_group[&group];
    std::ranges::stable_sort(transfers, {}, [](const Transfer* transfer) {
      return std::pair(transfer->site.point, transfer->line->motion);
    });
    arrays.insert(name_of(group, transfers) + ": " + story_of(group, transfers));
  }
  account.arrays.assign(arrays.begin(), arrays.end());
  note_conditions(notes);
  account.notes.assign(notes.begin(), notes.end());
  return account;
}

}  // namespace

Account account_for(const Plan& plan, const Editor& editor) {
  return Accountant(plan, editor).account();
}

}  // namespace ferry::placement
