// The parts of the HTML report that its sections share.
#pragma once

#include <map>
#include <string>

#include "checker/report/outcome.h"

namespace ferry::report::html {

std::string escaped(std::string_view text);

class Page {
 public:
  Page(const Outcome& outcome, const Sources& sources) : outcome(outcome), sources(sources) {}

  const Outcome& outcome;
  const Sources& sources;

  // A link to the place in its file's listing, which the page must then have.
  std::string link(const ir::Span& span);
  std::string anchor(ir::Id file, std::size_t line);
  const std::map<ir::Id, std::size_t>& linked_files() const { return file_numbers_; }

  // The line at which the span starts, with the span marked.
  std::string marked_line(const ir::Span& span) const;

 private:
  std::map<ir::Id, std::size_t> file_numbers_;
};

std::string findings_section(Page& page);
std::string timelines_section(Page& page);

// Whether the timeline has a step at the place of the finding.
bool shows(const Timeline& timeline, const Finding& finding);

}  // namespace ferry::report::html
