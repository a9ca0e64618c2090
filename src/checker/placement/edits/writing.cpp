// Turns a plan's lines into text. Those of one position and motion share directives where they can.
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "checker/placement/edits/stages.h"

namespace ferry::placement {
namespace {

using Form = Datum::Form;
using llvm::StringRef;

constexpr std::size_t kLongestDirective = 92;

struct Entry {
  std::string name;
  std::string text;
  bool copies = false;
  std::string guard;
};

// Such as "state" in `cell[i].state.data()`.
std::string last_word(StringRef name) {
  static const llvm::Regex word(R"(([[:alpha:]][[:alnum:]]*)_*(\[[^]]*\]|\.(data|get)\(\)|\))*$)");
  llvm::SmallVector<StringRef> found;
  return word.match(name, &found) ? found[1].str() : "array";
}

// The lines of one position that have one motion.
class Writer {
 public:
  Writer(const Plan& plan, Editor& editor, const Line& first)
      : plan_(plan),
        editor_(editor),
        position_(first.position),
        motion_(first.motion),
        unit_(editor.program.unit(first.first().site.activation->function().unit)) {}

  void write(const std::vector<const Line*>& lines);
  void write_wait();

 private:
  bool is_fortran() const { return unit_.language != ir::Language::kC; }
  bool is_openacc() const { return unit_.model == ir::Model::kOpenAcc; }
  void add(const std::string& line) { editor_.add_line(position_, line); }
  void add_call(const std::string& routine, const std::string& arguments,
                const std::string& guard = {});
  std::string directive(const std::string& words) const;
  std::string keyword(bool copies) const;
  std::string joined(llvm::ArrayRef<Entry> entries, bool may_be_absent) const;
  void add_directives(const std::vector<Entry>& entries, bool may_be_absent);
  std::string test_of_elements(const Line& line) const {
    return line.spelling.guard.text(is_fortran());
  }
  std::string test_of_presence(const Line& line) const;
  std::string test_before_call(const Line& line) const;
  std::string guard_of(const Line& line) const;
  void add_runtime_call(const Line& line);
  void add_struct(const Line& line);
  void add_aliased(const std::vector<const Line*>& lines, const std::string& guard);
  void add_attached(const Line& line);
  void add_fallback(const Line& line);
  void add_policies(const Line& line);
  void add_library_calls(const std::vector<const Line*>& lines);
  bool needs_runtime_call(const Line& line) const;

  const Plan& plan_;
  Editor& editor_;
  Position position_;
  Motion motion_;
  const ir::Unit& unit_;
};

std::string Writer::directive(const std::string& words) const {
  return fmt::format("{}{} {}", is_fortran() ? "!$" : "#pragma ", is_openacc() ? "acc" : "omp",
                     words);
}

void Writer::add_call(const std::string& routine, const std::string& arguments,
                      const std::string& guard) {
  const std::string call = is_fortran() ? fmt::format("call {}({})", routine, arguments)
                                        : fmt::format("{}({});", routine, arguments);
  editor_.provide_for(position_.statement, call);
  add(guard.empty() ? call : fmt::format("if ({}) {}", guard, call));
}

void Writer::write_wait() {
  add(editor_.marked(position_.statement.file, directive(is_openacc() ? "wait" : "taskwait")));
}

// With its opening parenthesis.
std::string Writer::keyword(bool copies) const {
  switch (motion_) {
    case Motion::kMap:
      return is_openacc() ? (copies ? "copyin(" : "create(") : copies ? "map(to: " : "map(alloc: ";
    case Motion::kSend:
      return is_openacc() ? "device(" : "to(";
    case Motion::kFetch:
      return is_openacc() ? "self(" : "from(";
    case Motion::kUnmap:
      break;
  }
  return is_openacc() ? (copies ? "copyout(" : "delete(") : copies ? "map(from: " : "map(delete: ";
}

std::string Writer::joined(llvm::ArrayRef<Entry> entries, bool may_be_absent) const {
  const bool is_update = motion_ == Motion::kSend || motion_ == Motion::kFetch;
  std::string words = fmt::format("{}{}", is_openacc() ? "" : "target ",
                                  is_update                 ? "update"
                                  : motion_ == Motion::kMap ? "enter data"
                                                            : "exit data");
  for (const bool copies : {true, false}) {
    std::vector<std::string> texts;
    for (const Entry& entry : entries) {
      if ((entry.copies || is_update) == copies) texts.push_back(entry.text);
    }
    if (!texts.empty()) words += fmt::format(" {}{})", keyword(copies), fmt::join(texts, ", "));
  }
  if (!entries.front().guard.empty()) words += fmt::format(" if({})", entries.front().guard);
  return directive(words + (may_be_absent && is_update && is_openacc() ? " if_present" : ""));
}

// GCC takes a variable only once in a directive, and not together with a member of it.
void Writer::add_directives(const std::vector<Entry>& entries, bool may_be_absent) {
  std::vector<Entry> batch;
  for (const Entry& entry : entries) {
    const bool clashes = llvm::any_of(batch, [&](const Entry& other) {
      const auto [shorter, longer] = std::minmax(other.name, entry.name);
      return other.guard != entry.guard ||
             (longer.starts_with(shorter) &&
              (longer == shorter || StringRef(".%-").contains(longer[shorter.size()])));
    });
    batch.push_back(entry);
    if (batch.size() == 1 || (!clashes && joined(batch, may_be_absent).size() <= kLongestDirective))
      continue;
    add(joined(llvm::ArrayRef(batch).drop_back(), may_be_absent));
    batch = {entry};
  }
  if (!batch.empty()) add(joined(batch, may_be_absent));
}

// `ferry check` would take `if (size(u) > 0)` around a call to say that `u` may be missing later.
std::string Writer::test_before_call(const Line& line) const {
  const bool is_whole = line.first().datum.form != Form::kSection && !line.calls_library();
  return is_fortran() && is_whole && line.spelling.guard.may_fail()
             ? test_of_shape(line.spelling.name)
             : test_of_elements(line);
}

// Fortran may evaluate both sides of an `.and.`, and an array that is not allocated has no shape.
std::string Writer::guard_of(const Line& line) const {
  std::string presence = test_of_presence(line);
  const std::string elements = test_before_call(line);
  if (presence.empty() || elements.empty()) return presence + elements;
  if (is_fortran() && line.first().datum.form != Form::kSection && !line.calls_library())
    return presence;
  return presence + (is_fortran() ? " .and. " : " && ") + elements;
}

// Where Fortran frees an array unasked, it may not be allocated.
std::string Writer::test_of_presence(const Line& line) const {
  const std::string& name = line.spelling.name;
  if (!is_fortran()) return line.may_be_absent ? name : "";
  const bool is_sure = llvm::all_of(line.transfers, [&](const Transfer& transfer) {
    return plan_.usage.flow.symbols[transfer.datum.base].is_storage();
  });
  const StringRef statement = editor_.sources.text(position_.statement);
  const bool is_asked_for = !position_.is_after() && statement.contains_insensitive("deallocate");
  if (motion_ == Motion::kUnmap && line.first().need->event->kind == Event::Kind::kDeath &&
      !is_sure && !is_asked_for)
    return "allocated(" + name + ")";
  return line.may_be_absent ? "acc_is_present(" + name + ")" : "";
}

void Writer::add_runtime_call(const Line& line) {
  const char* const routines[][2] = {{"acc_create", "acc_copyin"},
                                     {"acc_update_device", "acc_update_device"},
                                     {"acc_update_self", "acc_update_self"},
                                     {"acc_delete", "acc_copyout"}};
  const std::string& name = line.spelling.name;
  add_call(routines[static_cast<int>(motion_)][line.copies ? 1 : 0],
           is_fortran() ? line.spelling.text() : fmt::format("&{0}, sizeof {0}", name),
           is_fortran() ? guard_of(line) : "");
}

// In Fortran the components go by their parent's name, so that each gets a directive of its own.
void Writer::add_struct(const Line& line) {
  const std::vector<Entry> own{
      {{}, line.spelling.name + (line.spelling.is_pointer ? "[0:1]" : ""), line.copies}};
  std::vector<Entry> arrays;
  arrays.reserve(line.parts.size());
  for (const Part& part : line.parts)
    arrays.push_back({is_fortran() ? line.spelling.name : part.text, part.text, part.copies,
                      part.guard.text(is_fortran())});
  if (motion_ == Motion::kUnmap) add_directives(arrays, false);
  if (motion_ == Motion::kMap && line.spelling.leaks_pointer) {
    add_runtime_call(line);
  } else {
    add_directives(own, false);
  }
  if (motion_ == Motion::kMap) add_directives(arrays, false);
}

// In a block of their own, local pointers stand for the names. `guard` is for all of it.
void Writer::add_aliased(const std::vector<const Line*>& lines, const std::string& guard) {
  std::string taken;
  for (const Line* line : lines) taken += line->spelling.text() + " ";
  const bool is_c = editor_.sources.path(unit_.id).ends_with(".c");
  add(editor_.marked(position_.statement.file, guard.empty() ? "{" : "if (" + guard + ") {"));
  std::vector<Entry> entries;
  for (const Line* line : lines) {
    const Spelling& spelling = line->spelling;
    std::string alias = last_word(spelling.name) + "_data";
    while (StringRef(taken).contains(alias)) alias += "_";
    taken += alias + " ";
    add(fmt::format("  {} {} = {};", is_c ? "__typeof__(" + spelling.name + ")" : "auto", alias,
                    spelling.name));
    // A vector that has been cleared is still mapped, and a section of no elements would not find it.
    const bool finds_vector =
        motion_ == Motion::kUnmap && !line->copies && !spelling.length.empty();
    entries.push_back({alias, alias + (finds_vector ? "[0:1]" : spelling.subscript), line->copies,
                       guard.empty() && !finds_vector ? test_of_elements(*line) : ""});
  }
  add_directives(entries, llvm::any_of(lines, std::mem_fn(&Line::may_be_absent)));
  add("}");
}

// GCC's OpenACC does not point a declared global at its data unless it is told to, and for a
// Fortran array only a data region tells it.
void Writer::add_attached(const Line& line) {
  const std::string& name = line.spelling.name;
  const std::vector<Entry> entries{{name, line.spelling.text(), false, test_of_elements(line)}};
  const bool maps = motion_ == Motion::kMap;
  if (!is_fortran()) {
    const std::string guard = line.spelling.may_be_empty ? "acc_is_present(" + name + ", 1)" : "";
    if (!maps) add_call("acc_detach", "(void **)&" + name, guard);
    add_directives(entries, false);
    if (maps) add_call("acc_attach", "(void **)&" + name, guard);
    return;
  }
  const std::string guard = test_before_call(line);
  add_call(maps ? "acc_create" : "acc_delete", name, guard);
  if (!maps) return;
  add(directive("data present(" + name + ")" + (guard.empty() ? "" : " if(" + guard + ")")));
  add(directive("end data"));
}

void Writer::add_fallback(const Line& line) {
  const std::string test = fmt::format("{}({})", is_fortran() ? ".not. " : "!", line.unless);
  if (!line.calls_library()) {
    Guard guard;
    guard.add(test, true);
    guard.add(line.spelling.guard);
    return add(joined(Entry{{}, line.spelling.text(), false, guard.text(is_fortran())}, false));
  }
  const std::string call = fmt::format(
      "ferry_update_{}({})", motion_ == Motion::kSend ? "device" : "host", line.spelling.name);
  editor_.provide_for(position_.statement, is_fortran() ? "call " + call : call);
  add(editor_.marked(position_.statement.file,
                     fmt::format("if ({}) {}", test, is_fortran() ? "call " + call : call + ";")));
}

void Writer::add_policies(const Line& line) {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> members;
  for (const Policy& policy : plan_.policies) {
    if (policy.before == &line && is_fortran())
      members[{policy.object, policy.word}].push_back(policy.member);
  }
  for (const auto& [key, names] : members)
    add_call("ferry_policy",
             fmt::format("{}, '{}', '{}'", key.first, fmt::join(names, ", "), key.second));
}

void Writer::add_library_calls(const std::vector<const Line*>& lines) {
  std::map<std::array<std::string, 3>, std::vector<const Line*>> by_root;
  for (const Line* line : lines)
    by_root[{line->spelling.name, line->spelling.elements, test_of_elements(*line)}].push_back(
        line);
  for (const auto& [key, calls] : by_root) {
    const auto& [root, elements, test] = key;
    const Line& line = *calls.front();
    std::set<StringRef> members;
    for (const Line* call : calls)
      members.insert(call->spelling.members.begin(), call->spelling.members.end());
    const bool is_of_all =
        llvm::any_of(calls, [](const Line* call) { return call->spelling.members.empty(); });
    const char quote = is_fortran() ? '\'' : '"';
    const std::string list =
        is_of_all ? "" : fmt::format(", {0}{1}{0}", quote, llvm::join(members, ", "));
    const char* const routines[][2] = {{"ferry_create", "ferry_copyin"},
                                       {"ferry_update_device", "ferry_update_device"},
                                       {"ferry_update_host", "ferry_update_host"},
                                       {"ferry_delete", "ferry_copyout"}};
    add_policies(line);
    const std::string routine = routines[static_cast<int>(motion_)][line.copies ? 1 : 0];
    add_call(routine + (is_fortran() && !elements.empty() ? "_elements" : ""),
             root + list + (elements.empty() ? "" : ", " + elements), guard_of(line));
  }
}

// GCC compiles an update of a whole declared variable to nothing. A directive that maps a component
// maps a part of its parent too, after which gfortran's runtime refuses the other components.
bool Writer::needs_runtime_call(const Line& line) const {
  if (!is_openacc() || !unit_.may_be_built_by(ir::Compiler::kGcc)) return false;
  if (is_fortran() && line.spelling.is_loose_member) return true;
  if (motion_ == Motion::kMap || motion_ == Motion::kUnmap) return line.spelling.leaks_pointer;
  return line.spelling.subscript.empty() &&
         plan_.usage[line.first().datum.objects.find_first()].is_declared;
}

void Writer::write(const std::vector<const Line*>& lines) {
  const bool is_life = motion_ == Motion::kMap || motion_ == Motion::kUnmap;
  std::vector<const Line*> library_calls;
  llvm::copy_if(lines, std::back_inserter(library_calls),
                [](const Line* line) { return line->unless.empty() && line->calls_library(); });
  // A graph's send maps its new blocks, which another line may name.
  if (motion_ == Motion::kSend) add_library_calls(library_calls);
  std::map<std::string, std::vector<const Line*>> aliased;
  std::vector<const Line*> fallbacks;
  std::map<std::pair<bool, std::string>, std::vector<Entry>> entries;
  for (const Line* line : lines) {
    const std::string& name = line->spelling.name;
    if (!line->unless.empty()) {
      fallbacks.push_back(line);
    } else if (line->calls_library()) {
      continue;
    } else if (line->first().datum.form == Form::kGraph) {
      add_struct(*line);
    } else if (is_life && is_openacc() && line->group().attached_to) {
      add_attached(*line);
    } else if (needs_runtime_call(*line)) {
      add_runtime_call(*line);
    } else if (line->spelling.needs_alias ||
               (line->spelling.is_loose_member && (is_life || is_openacc()) && !is_fortran())) {
      // A subscript in its name may be out of bounds unless the section has elements.
      const bool needs_test_first =
          line->spelling.has_subscript && line->first().datum.form == Form::kSection;
      aliased[needs_test_first ? test_of_elements(*line) : ""].push_back(line);
    } else {
      const std::string guard = test_of_elements(*line);
      entries[{line->may_be_absent && !is_life, guard}].push_back(
          {name, line->spelling.text(), line->copies, guard});
    }
  }
  for (const auto& [key, list] : entries) add_directives(list, key.first);
  for (const auto& [guard, list] : aliased) add_aliased(list, guard);
  if (motion_ != Motion::kSend) add_library_calls(library_calls);
  for (const Line* line : fallbacks) add_fallback(*line);
}

void write_clauses(const KernelPlan& kernel, Editor& editor) {
  const bool is_openacc = kernel.directive->model == ir::Model::kOpenAcc;
  std::vector<std::string> clauses;
  const auto add = [&](const char* keyword, const std::vector<std::string>& entries) {
    if (!entries.empty())
      clauses.push_back(fmt::format("{}{})", keyword, fmt::join(entries, ", ")));
  };
  add(is_openacc ? "copyin(" : "map(to: ", kernel.copied_in);
  add(is_openacc ? "copy(" : "map(tofrom: ", kernel.copied);
  add("present(", kernel.present);
  add(is_openacc ? "no_create(" : "map(alloc: ", kernel.looked_up);
  if (kernel.guard.may_fail()) add("if(", {kernel.guard.text(true)});
  if (!clauses.empty()) editor.append(kernel.directive->span, llvm::join(clauses, " "));
}

void map_constants(const KernelPlan& kernel, Editor& editor) {
  if (!kernel.maps_constants) return;
  for (const std::string& name : kernel.directive->constant_arrays) {
    const std::string call = fmt::format("call acc_copyin({})", name);
    editor.provide_for(kernel.maps_constants->statement, call);
    editor.add_line(*kernel.maps_constants, call);
  }
}

}  // namespace

void write(const Plan& plan, Editor& editor) {
  // Around a kernel, a mapping comes after the other lines before it, and an unmapping before those after.
  std::map<std::tuple<Position, int, Motion>, std::vector<const Line*>> sorted;
  for (const Line& line : plan.lines) {
    const int rank = line.group().how.mode != Mode::kPerKernel && line.unless.empty() ? 0
                     : line.position.is_after()                                       ? -1
                                                                                      : 1;
    if (!line.is_dropped) sorted[{line.position, rank, line.motion}].push_back(&line);
  }
  std::optional<Position> waited;
  for (const auto& [key, lines] : sorted) {
    Writer writer(plan, editor, *lines.front());
    if (llvm::any_of(lines, std::mem_fn(&Line::waits)) &&
        std::exchange(waited, std::get<Position>(key)) != std::get<Position>(key))
      writer.write_wait();
    writer.write(lines);
  }
  for (const Policy& policy : plan.policies) {
    const ir::Type& type = editor.program.type(policy.type);
    if (!type.definition) continue;
    const std::string line =
        fmt::format("FERRY_POLICY({}, {}, {});", type.name, policy.member, policy.word);
    editor.provide_for(type.definition, line);
    editor.add_line({type.definition, Position::Edge::kAfter}, line);
  }
  for (const KernelPlan& kernel : llvm::make_second_range(plan.kernels)) {
    map_constants(kernel, editor);
    write_clauses(kernel, editor);
  }
}

}  // namespace ferry::placement
