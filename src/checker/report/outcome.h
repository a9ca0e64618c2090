// All that one check of a project comes to, whatever form it is then shown in.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "checker/ir/unit.h"
#include "checker/report/loss.h"
#include "checker/report/sources.h"
#include "checker/report/timeline.h"

namespace ferry::report {

struct Outcome {
  std::vector<Finding> findings;
  std::vector<ir::Problem> problems;
  std::vector<ir::Coverage> directives;
  std::vector<Loss> losses;  // the worst first
  std::vector<std::string> assumptions;
  std::vector<Timeline> timelines;
  std::set<ir::Id> wholly_checked;  // files, with all the rest of their programs
  std::size_t files = 0;
  std::size_t accesses = 0;  // places at which kernels read or write data
  std::size_t accesses_judged = 0;
  std::size_t suppressed = 0;  // findings that comments hide
  std::size_t in_baseline = 0;

  // Whether all the code that can run was checked.
  bool is_complete() const;
  std::size_t analysed_directives() const;
  std::size_t count(std::string_view severity) const;

  // Such as "1 error and 2 warnings".
  std::string tally() const;
  // Such as "analysed 3 of 4 directives in 1 file; judged 9 of 10 kernel accesses (90%)".
  std::string coverage() const;

  // The problems, the directives that they cost, and the losses that are gaps.
  std::vector<Note> unchecked() const;
  // The other losses.
  std::vector<Note> approximations() const;
  // The directives of which this build makes no code.
  std::vector<Note> left_out() const;
};

void sort_by_place(std::vector<Finding>& findings, const Sources& sources);

std::string counted(std::size_t count, std::string_view one, std::string_view many = {});

// Valid UTF-8, whatever the encoding of the source that it quotes.
std::string as_utf8(std::string_view text);

// Likewise, and with no control character, which must not reach a terminal.
std::string printable(std::string_view text);

// A span with no bytes at the start of a file stands for all of it.
inline bool is_whole_file(const ir::Span& span) {
  return span.begin == 0 && span.end == 0;
}

// Such as "solver.c:3:25".
std::string place(const ir::Span& span, const Sources& sources);

}  // namespace ferry::report
