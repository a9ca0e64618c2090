// The outcome as text for people.
#include <fmt/color.h>
#include <fmt/format.h>
#include <fmt/ostream.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "checker/report/catalogue.h"
#include "checker/report/formats.h"

namespace ferry::report {
namespace {

using Colour = fmt::terminal_color;

constexpr std::size_t kLongestLineShown = 400;
constexpr std::size_t kProblemsShownPerFile = 5;
constexpr std::size_t kRepeatsShown = 2;
constexpr std::size_t kSkipsShown = 12;
constexpr std::size_t kLossesShown = 8;
constexpr std::size_t kWarningsAlikeShown = 10;
constexpr std::size_t kOthersNamed = 12;

// The message, without the name that it quotes first.
std::string wording_of(const Finding& finding) {
  const auto [before, rest] = llvm::StringRef(finding.message).split('\'');
  return fmt::format("{} {} {}", finding.rule, before.str(), rest.split('\'').second.str());
}

Note list_others(llvm::ArrayRef<const Finding*> others, const Sources& sources) {
  std::vector<std::string> entries;
  for (const Finding* other : others.take_front(kOthersNamed)) {
    const llvm::StringRef name =
        llvm::StringRef(other->message).split('\'').second.split('\'').first;
    entries.push_back(fmt::format("'{}' on line {}", name.str(),
                                  sources.position(other->span.file, other->span.begin).line));
  }
  if (others.size() > kOthersNamed)
    entries.push_back(
        fmt::format("and {} more, which --format json lists", others.size() - kOthersNamed));
  return {{}, fmt::format("likewise {}", fmt::join(entries, ", "))};
}

// One habit, such as leaving out `private`, can earn the same warning by the hundred, and bury the
// errors. Then each function shows its first in full, and only names the others.
std::vector<Finding> without_floods(const std::vector<Finding>& findings, const Sources& sources) {
  std::map<std::string, std::size_t> counts;
  std::map<std::tuple<std::string, ir::Id, std::string>, std::vector<const Finding*>> groups;
  const auto group_of = [&](const Finding& finding) -> auto& {
    return groups[{wording_of(finding), finding.span.file, finding.function}];
  };
  for (const Finding& finding : findings) {
    ++counts[wording_of(finding)];
    group_of(finding).push_back(&finding);
  }
  std::vector<Finding> shown;
  for (const Finding& finding : findings) {
    const llvm::ArrayRef<const Finding*> alike = group_of(finding);
    const bool floods = counts[wording_of(finding)] > kWarningsAlikeShown && alike.size() > 1 &&
                        find_rule(finding.rule).severity() != "error" &&
                        finding.message.find('\'') != std::string::npos;
    if (floods && alike.front() != &finding) continue;
    shown.push_back(finding);
    if (floods) shown.back().notes.push_back(list_others(alike.drop_front(), sources));
  }
  return shown;
}

class Printer {
 public:
  Printer(std::ostream& out, const Sources& sources, bool in_colour)
      : out_(out), sources_(sources), in_colour_(in_colour) {}

  void print(const Finding& finding) {
    const std::string severity(find_rule(finding.rule).severity());
    const Colour colour = severity == "error" ? Colour::red : Colour::magenta;
    fmt::print(out_, "{} {} {} [{}]\n", bold(place(finding.span, sources_) + ":"),
               bold(severity + ":", fg(colour)), bold(finding.message), finding.rule);
    print_excerpt(finding.span, colour);
    for (const Note& note : finding.notes) {
      fmt::print(out_, "{}{} {}\n", note.span ? printable(place(note.span, sources_)) + ": " : "",
                 bold("note:", fg(Colour::cyan)), printable(note.message));
    }
    if (finding.fix) {
      fmt::print(out_, "{} {}\n",
                 bold(finding.fix->is_certain ? "fix:" : "unsafe fix:", fg(Colour::green)),
                 printable(finding.fix->summary));
    }
    out_ << '\n';
  }

  void print_summary(const Outcome& outcome) {
    print_problems(outcome);
    print_skipped(outcome);
    print_losses(outcome);
    for (const std::string& assumption : outcome.assumptions)
      fmt::print(out_, "ferry: {} {}\n", bold("note:", fg(Colour::cyan)), printable(assumption));
    fmt::print(out_, "ferry: {}; {}\n", bold(outcome.tally()), outcome.coverage());
  }

 private:
  std::string bold(std::string_view text, fmt::text_style colour = {}) const {
    return in_colour_ ? fmt::format(fmt::emphasis::bold | colour, "{}", printable(text))
                      : printable(text);
  }

  void print_excerpt(const ir::Span& span, Colour colour) {
    const Position position = sources_.position(span.file, span.begin);
    const std::string_view line = position.line_text;
    if (line.size() > kLongestLineShown || position.column > line.size()) return;
    std::string margin;
    for (const char byte : printable(line.substr(0, position.column - 1))) {
      const bool continues_character = (byte & 0xC0) == 0x80;
      if (!continues_character) margin += byte == '\t' ? '\t' : ' ';
    }
    const std::size_t length =
        std::clamp<std::size_t>(span.end - span.begin, 1, line.size() - position.column + 1);
    fmt::print(out_, "{:5} | {}\n      | {}{}\n", position.line, printable(line), margin,
               bold("^" + std::string(length - 1, '~'), fg(colour)));
  }

  void print_problems(const Outcome& outcome) {
    const std::string label = bold("not checked:", fg(Colour::yellow));
    std::map<ir::Id, std::size_t> shown;
    std::map<std::string, std::size_t> alike;
    for (const ir::Problem& problem : outcome.problems) ++alike[problem.message];
    bool lacks_header = false;
    for (const ir::Problem& problem : outcome.problems) {
      std::size_t& places = alike[problem.message];
      if (places == 0) continue;
      std::string message = printable(problem.message);
      if (places > kRepeatsShown)
        message += fmt::format(" (and in {} more places)", std::exchange(places, 0) - 1);
      const std::size_t number = ++shown[problem.span.file];
      lacks_header |= problem.message.ends_with("file not found");
      if (number > kProblemsShownPerFile + 1) continue;
      const bool is_shown = number <= kProblemsShownPerFile;
      fmt::print(out_, "{}: {} {}\n",
                 printable(place(is_shown ? problem.span : ir::Span{problem.span.file}, sources_)),
                 label, is_shown ? message : "there are more errors");
    }
    if (lacks_header) {
      out_ << "note: if the build writes a missing header, build first; or else give its folder, "
              "as in -- -Iinclude, or use -p BUILD\n";
    }
  }

  void print_losses(const Outcome& outcome) {
    for (const Loss& loss : llvm::ArrayRef(outcome.losses).take_front(kLossesShown)) {
      fmt::print(
          out_, "{}: {} {}\n", printable(place(loss.span, sources_)),
          loss.is_gap ? bold("not checked:", fg(Colour::yellow)) : bold("note:", fg(Colour::cyan)),
          printable(loss.message()));
    }
    if (outcome.losses.size() <= kLossesShown) return;
    fmt::print(out_, "ferry: {} --format json lists {}\n", bold("note:", fg(Colour::cyan)),
               counted(outcome.losses.size() - kLossesShown, "smaller cause"));
  }

  void print_skipped(const Outcome& outcome) {
    std::map<std::pair<std::string, std::string>, std::vector<std::size_t>> lines;
    for (const ir::Coverage& directive : outcome.directives) {
      if (directive.skipped_because.empty()) continue;
      lines[{sources_.display_path(directive.span.file), directive.skipped_because}].push_back(
          sources_.position(directive.span.file, directive.span.begin).line);
    }
    auto groups = llvm::to_vector(llvm::make_pointer_range(lines));
    if (groups.size() > kSkipsShown)
      std::ranges::stable_sort(groups, std::greater(),
                               [](const auto* group) { return group->second.size(); });
    for (const auto* group : llvm::ArrayRef(groups).take_front(kSkipsShown)) {
      const auto& [key, numbers] = *group;
      fmt::print(out_, "{}: skipped the {} {}: {}\n", printable(key.first),
                 numbers.size() == 1 ? "directive on line" : "directives on lines",
                 fmt::join(numbers, ", "), printable(key.second));
    }
    if (groups.size() <= kSkipsShown) return;
    fmt::print(out_, "ferry: {} --format json lists the other directives that were skipped\n",
               bold("note:", fg(Colour::cyan)));
  }

  std::ostream& out_;
  const Sources& sources_;
  bool in_colour_;
};

}  // namespace

void write_text(std::ostream& out, const Outcome& outcome, const Sources& sources, bool in_colour) {
  Printer printer(out, sources, in_colour);
  for (const Finding& finding : without_floods(outcome.findings, sources)) printer.print(finding);
  printer.print_summary(outcome);
}

void write_finding(std::ostream& out, const Finding& finding, const Sources& sources,
                   bool in_colour) {
  Printer(out, sources, in_colour).print(finding);
}

void write_summary(std::ostream& out, const Outcome& outcome, const Sources& sources) {
  Printer(out, sources, false).print_summary(outcome);
}

}  // namespace ferry::report
