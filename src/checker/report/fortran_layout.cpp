#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "checker/report/fortran_lines.h"
#include "checker/report/layout.h"
#include "checker/report/scanning.h"

namespace ferry::report {
namespace {

using ir::Model;
using ir::Span;
using llvm::StringRef;

constexpr std::size_t kLongestLine = 132;
constexpr std::size_t kFixedMargin = 6;

class FortranLayout : public Layout {
 public:
  FortranLayout(Changes& changes, const ir::Unit& unit)
      : Layout(changes),
        form_{unit.language == ir::Language::kFixedFortran,
              std::min<std::size_t>(unit.line_length, kLongestLine)} {}

  void put_before(const Span& statement, const std::string& line, bool needs_block) override {
    refuse_in_pure_code(statement, line);
    if (needs_block && !is_directive(statement)) return make_block(statement, line, {});
    const Position position = sources().position(statement.file, statement.begin);
    const std::string added = indentation(statement, line) + line + "\n";
    const std::uint32_t previous_end =
        position.line_begin +
        StringRef(position.line_text).take_front(position.column - 1).rtrim(" \t;").size();
    if (sources().text({statement.file, previous_end, statement.begin}).find(';') !=
        StringRef::npos)
      return changes_.replace({statement.file, previous_end, statement.begin},
                              "\n" + added + indentation(statement, {}));
    const StringRef label = form_.label_of(position.line_text);
    const StringRef procedure = text_around(statement);
    if (!label.empty() && !form_.opens_loop_to(label, procedure))
      return put_after_label(statement.file, position, label, added);
    // The label has to stay on a loop's last statement, and a jump would pass over the new line.
    changes_.has_failed |= !label.empty() && form_.may_jump_to(label, procedure);
    const std::uint32_t top = start_with_hints(statement.file, position);
    changes_.replace({statement.file, top, top}, added);
  }

  void put_after(const Span& statement, const std::string& line, bool needs_block) override {
    refuse_in_pure_code(statement, line);
    if (needs_block && !is_directive(statement)) return make_block(statement, {}, line);
    const Position position = end_with_hints(statement);
    const std::string added = "\n" + indentation(statement, line) + line;
    // After the last statement of a loop around it, the line would be outside that loop.
    const StringRef label = form_.label_of(position.line_text);
    const StringRef procedure = text_around(statement);
    const char* start = sources().text(statement).data();
    changes_.has_failed |=
        !label.empty() &&
        form_.opens_loop_to(label, procedure.take_front(start - procedure.data()));
    const StringRef rest =
        StringRef(position.line_text).substr(position.column - 1).split('!').first;
    if (rest.trim().starts_with(";") && rest.trim().size() > 1) {
      const std::uint32_t next = statement.end + rest.size() - rest.ltrim(" \t;").size();
      return changes_.replace({statement.file, statement.end, next},
                              added + "\n" + indentation(statement, {}));
    }
    const std::uint32_t line_end = position.line_begin + position.line_text.size();
    changes_.replace({statement.file, line_end, line_end}, added);
  }

  void close_region(const Span& statement, Model model) override {
    put_after(statement, model == Model::kOpenAcc ? "!$acc end data" : "!$omp end target data",
              false);
  }

  void provide_for(const Span& statement, const std::string& line) override {
    const char* module = line.starts_with("call acc_")     ? "openacc"
                         : line.starts_with("call ferry_") ? "ferry"
                                                           : nullptr;
    const ir::Function* procedure = module ? procedure_around(statement) : nullptr;
    changes_.has_failed |= module && !procedure;
    if (!procedure) return;
    const llvm::Regex use(
        fmt::format("^[[:blank:]]*(use[[:blank:]]+{0}[[:blank:]]*(!|\r|$)|include.*{0}_lib)",
                    module),
        llvm::Regex::IgnoreCase | llvm::Regex::Newline);
    Span opening = procedure->declaration;
    opening.end = statement.begin;
    if (use.match(sources().text(opening))) return;
    const std::string added = fmt::format("use {}", module);
    if (!procedure->heading) return put_before(procedure->declaration, added, false);
    const Position end = sources().position(statement.file, procedure->heading.end);
    const std::uint32_t line_end = end.line_begin + end.line_text.size();
    changes_.replace({statement.file, line_end, line_end},
                     "\n" + indentation({statement.file, line_end + 2}, {}) + added);
  }

  // Takes the comma that follows, or for the last entry the one before.
  void remove_entry(const Span& entry) override {
    const StringRef text = sources().text(entry.file);
    const std::uint32_t next = next_code(entry.file, entry.end);
    if (text[next] == ',') {
      const std::uint32_t end = text.size() - text.substr(next + 1).ltrim(" \t").size();
      return changes_.replace({entry.file, entry.begin, end, entry.in_macro}, "");
    }
    const std::uint32_t previous = end_of_code_before(entry.file, entry.begin);
    changes_.has_failed |= text[previous - 1] != ',';
    changes_.replace({entry.file, previous - 1, entry.end, entry.in_macro}, "");
  }

  void remove_clause(const Span& clause) override {
    std::uint32_t begin = end_of_code_before(clause.file, clause.begin);
    if (sources().text(clause.file)[begin - 1] == ',') --begin;
    changes_.replace({clause.file, begin, clause.end, clause.in_macro}, "");
  }

  void remove_line(const Span& span) override {
    const Position first = sources().position(span.file, span.begin);
    const Position last = sources().position(span.file, span.end);
    const bool is_alone = StringRef(first.line_text).take_front(first.column - 1).trim().empty() &&
                          StringRef(last.line_text).substr(last.column - 1).trim().empty();
    // Half of a construct cannot go alone.
    const StringRef words = form_.code_of(first.line_text);
    const bool opens_region =
        is_directive(span) &&
        llvm::any_of(std::array{"data", "host_data", "target data"},
                     [&](StringRef name) { return words.starts_with_insensitive(name); });
    if (opens_region) remove_end_of(span);
    if (!is_alone) return changes_.replace(span, is_directive(span) ? "" : "continue");
    remove_lines(span);
  }

  Declaration for_device(Model model, const ir::Function& function) override {
    return {function.last_declaration,
            {},
            model == Model::kOpenAcc ? "!$acc routine seq" : "!$omp declare target"};
  }

  Declaration for_device(Model model, const ir::Global& global) override {
    // OpenMP takes a common block only as a whole.
    const bool names_block = model == Model::kOpenMp && !global.common_block.empty();
    const std::string& name = names_block ? global.common_block : global.variable.name;
    return {global.declaration,
            {},
            model == Model::kOpenMp ? fmt::format("!$omp declare target({})", name)
                                    : fmt::format("!$acc declare {}({})",
                                                  global.initializer ? "copyin" : "create", name)};
  }

  std::string styled(ir::Id file, const std::string& code) const override {
    return form_.match_case(code, sources().text(file));
  }

  // Changes within lines become changes of whole lines. Two fixes to one line then clash, and the
  // second is made again once the line has its new length.
  std::vector<Edit> tidy(std::vector<Edit> edits) override {
    std::ranges::stable_sort(edits, {}, &Edit::span);
    std::vector<Edit> tidied;
    std::vector<Edit> group;
    for (Edit& edit : edits) {
      const StringRef file = sources().text(edit.span.file);
      edit.text = form_.match_case(edit.text, file);
      const bool removes_lines =
          edit.text.empty() && file.take_front(edit.span.end).ends_with("\n");
      if (removes_lines || edit.text.starts_with('\n') || edit.text.ends_with('\n')) {
        tidied.push_back({edit.span, folded(edit.text)});
        continue;
      }
      if (!group.empty() && lines_of(group.back().span).end < edit.span.begin)
        tidied.push_back(merged(std::exchange(group, {})));
      group.push_back(std::move(edit));
    }
    if (!group.empty()) tidied.push_back(merged(group));
    return tidied;
  }

 private:
  bool is_directive(const Span& statement) const {
    return form_.is_directive(sources().position(statement.file, statement.begin).line_text);
  }

  void refuse_in_pure_code(const Span& statement, StringRef line) {
    static const llvm::Regex pure("(^|[^[:alnum:]_])(pure|elemental)[^[:alnum:]_(]",
                                  llvm::Regex::IgnoreCase);
    const ir::Function* procedure = procedure_around(statement);
    if (!procedure || !procedure->heading || line.contains(" routine") || line.contains(" declare"))
      return;
    const StringRef heading = sources().text(procedure->heading);
    changes_.has_failed |= pure.match(heading) && !heading.contains_insensitive("impure");
  }

  // A hint such as `!dir$ ivdep`, or the other model's `parallel do`, belongs to the loop after it.
  std::uint32_t start_with_hints(ir::Id file, Position position) const {
    static const llvm::Regex hint(
        R"(^[[:blank:]]*[!c*]((dir|gcc|dec|pgi|nvf)\$|\$cuf|\$(omp|acc)[[:blank:]]+)"
        R"((do|simd|loop|atomic|taskloop|unroll|tile|[a-z ]* (do|loop))([^[:alnum:]_]|$)))",
        llvm::Regex::IgnoreCase);
    static const llvm::Regex end("[$a-z][[:blank:]]+end[[:blank:]]", llvm::Regex::IgnoreCase);
    std::uint32_t top = position.line_begin;
    int open_conditions = 0;
    bool has_hint = false;
    while (position.line > 1) {
      position = sources().position(file, position.line_begin - 1);
      const StringRef line = position.line_text;
      open_conditions -= nesting_of(line);
      const bool is_hint = hint.match(line) && !end.match(line);
      const bool is_code =
          !form_.is_directive(line) && !form_.code_of(line).empty() && !line.starts_with("#");
      if (open_conditions < 0 || (is_code && !is_hint)) break;
      has_hint |= is_hint;
      if (has_hint && open_conditions == 0) top = position.line_begin;
      has_hint &= open_conditions > 0;
    }
    return top;
  }

  // Likewise an `end parallel do` of the other model belongs to the loop before it.
  Position end_with_hints(const Span& statement) const {
    static const llvm::Regex end(
        R"(^[[:blank:]]*[!c*]\$(omp|acc)[[:blank:]]+end[[:blank:]]*([a-z ]* )?(do|simd|loop|atomic))",
        llvm::Regex::IgnoreCase);
    const StringRef text = sources().text(statement.file);
    int open_conditions = 0;
    bool has_end = false;
    for (const StringRef line : llvm::drop_begin(llvm::split(text.substr(statement.end), '\n'))) {
      open_conditions += nesting_of(line);
      has_end |= end.match(line);
      if (open_conditions < 0 || (!end.match(line) && !line.starts_with("#"))) break;
      if (has_end && open_conditions == 0)
        return sources().position(statement.file, line.rtrim('\r').end() - text.data());
    }
    return sources().position(statement.file, statement.end);
  }

  StringRef text_around(const Span& statement) const {
    const ir::Function* procedure = procedure_around(statement);
    return procedure ? sources().text(procedure->declaration) : sources().text(statement.file);
  }

  // The label stays behind on a `continue`, so that a jump to it comes to the new line.
  void put_after_label(ir::Id file, const Position& position, StringRef label,
                       const std::string& added) {
    const StringRef line = position.line_text;
    const std::size_t code = line.find_first_not_of(" \t", label.end() - line.data());
    std::string margin = line.take_front(code).str();
    std::ranges::replace_if(margin, llvm::isDigit, ' ');
    const auto place = static_cast<std::uint32_t>(position.line_begin + code);
    changes_.replace({file, place, place}, "continue\n" + added + margin);
  }

  Span lines_of(const Span& span) const {
    const Position last = sources().position(span.file, span.end);
    return {span.file, sources().position(span.file, span.begin).line_begin,
            static_cast<std::uint32_t>(last.line_begin + last.line_text.size())};
  }

  void remove_lines(const Span& span) {
    Span lines = lines_of(span);
    lines.end = std::min(sources().text(span.file).find('\n', lines.end),
                         sources().text(span.file).size() - 1) +
                1;
    changes_.replace(lines, "");
  }

  void remove_end_of(const Span& opening) {
    const ir::Function* procedure = procedure_around(opening);
    for (const ir::Directive& directive :
         procedure ? llvm::ArrayRef(procedure->directives) : llvm::ArrayRef<ir::Directive>()) {
      if (directive.span == opening)
        return remove_lines({opening.file, directive.extent.end, directive.extent.end});
    }
    changes_.has_failed = true;
  }

  const ir::Function* procedure_around(const Span& statement) const {
    const ir::Function* innermost = nullptr;
    for (const ir::Function& function : changes_.program->reader_of(statement.file).functions) {
      const Span place{statement.file, statement.begin, statement.begin};
      if (function.declaration.contains(place) &&
          (!innermost || innermost->declaration.contains(function.declaration)))
        innermost = &function;
    }
    return innermost;
  }

  // A directive is indented as the file's others are, and a statement as the code beside it.
  std::string indentation(const Span& statement, const std::string& line) const {
    const StringRef text = sources().text(statement.file);
    const bool for_directive = line.starts_with('!');
    if (for_directive && (form_.is_fixed ||
                          (text.contains("!$") && !text.contains(" !$") && !text.contains("\t!$"))))
      return {};
    for (const StringRef next : llvm::split(
             text.substr(sources().position(statement.file, statement.begin).line_begin), '\n')) {
      const StringRef margin =
          next.take_while([](char letter) { return letter == ' ' || letter == '\t'; });
      if (form_.code_of(next).empty() ||
          (form_.is_directive(next) && margin.empty() && !for_directive))
        continue;
      const bool has_label =
          form_.is_fixed && margin.size() < kFixedMargin && !margin.contains('\t');
      return has_label ? std::string(kFixedMargin, ' ') : margin.str();
    }
    return form_.is_fixed ? std::string(kFixedMargin, ' ') : "";
  }

  // These two pass over continuations and comments.
  std::uint32_t next_code(ir::Id file, std::uint32_t offset) const {
    const StringRef text = sources().text(file);
    for (const StringRef line :
         llvm::split(text.substr(sources().position(file, offset).line_begin), '\n')) {
      const StringRef code = form_.code_of(line);
      const StringRef rest = text.slice(std::max<std::size_t>(offset, code.data() - text.data()),
                                        code.end() - text.data())
                                 .ltrim();
      if (!rest.empty()) return rest.data() - text.data();
    }
    return offset;
  }

  std::uint32_t end_of_code_before(ir::Id file, std::uint32_t offset) const {
    const StringRef text = sources().text(file);
    for (Position position = sources().position(file, offset);;
         position = sources().position(file, position.line_begin - 1)) {
      const StringRef code = form_.code_of(position.line_text);
      const StringRef start = text.slice(code.data() - text.data(),
                                         std::min<std::size_t>(offset, code.end() - text.data()))
                                  .rtrim();
      if (!start.empty() || position.line == 1)
        return start.empty() ? offset : start.end() - text.data();
    }
  }

  // Turns `if (...) statement` into a construct.
  void make_block(const Span& statement, const std::string& before, const std::string& after) {
    const std::uint32_t condition_end = end_of_code_before(statement.file, statement.begin);
    const std::string margin = indentation({statement.file, condition_end}, {});
    const auto own_line = [&](const std::string& line) {
      const std::string start =
          line.starts_with('!') && indentation(statement, line).empty() ? "" : margin + "  ";
      return line.empty() ? "" : "\n" + start + line;
    };
    changes_.replace({statement.file, condition_end, statement.end, statement.in_macro},
                     " then" + own_line(before) + own_line(std::string(sources().text(statement))) +
                         own_line(after) + "\n" + margin + "end if");
  }

  std::string folded(StringRef text) const {
    std::vector<std::string> lines;
    for (const StringRef line : llvm::split(text, '\n'))
      lines.push_back(form_.fold(line.rtrim('\r')));
    return llvm::join(lines, "\n");
  }

  Edit merged(const std::vector<Edit>& group) {
    Span lines =
        lines_of({group.front().span.file, group.front().span.begin, group.back().span.end});
    const StringRef file = sources().text(lines.file);
    // In fixed form, what stands beyond the last column stays there.
    const Position last = sources().position(lines.file, lines.end);
    const StringRef beyond =
        form_.is_fixed ? StringRef(last.line_text).substr(form_.line_length) : "";
    std::string text;
    std::uint32_t done = lines.begin;
    for (const Edit& edit : group) {
      changes_.has_failed |= edit.span.begin < done;
      text += file.slice(done, edit.span.begin).str() + edit.text;
      done = edit.span.end;
    }
    const StringRef rest = file.slice(done, lines.end - beyond.size());
    text = folded(text + (beyond.empty() ? rest : rest.rtrim()).str());
    const std::size_t last_length = text.size() - (text.rfind('\n') + 1);
    if (!beyond.empty())
      text += std::string(form_.line_length - std::min(last_length, form_.line_length), ' ') +
              beyond.str();
    return {lines, text};
  }

  FortranForm form_;
};

}  // namespace

std::unique_ptr<Layout> fortran_layout(Changes& changes, const ir::Unit& unit) {
  return std::make_unique<FortranLayout>(changes, unit);
}

}  // namespace ferry::report
