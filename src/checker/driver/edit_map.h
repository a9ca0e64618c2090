// Follows places in the sources through a round of edits.
#pragma once

#include <map>
#include <vector>

#include "checker/report/sources.h"

namespace ferry::driver {

class EditMap {
 public:
  // Takes all of a fix's edits, or none if one clashes with an earlier one.
  bool add(const std::vector<report::Edit>& edits);

  // Applies them. Only then can places be followed.
  void apply_to(report::Sources& sources);

  // All that the bytes can have become.
  ir::Span moved(const ir::Span& span) const;

  // The new text of one of the edits.
  ir::Span written_by(const report::Edit& edit) const { return written_.at(edit); }

 private:
  struct Change {
    ir::Span before;
    ir::Span after;
  };

  bool clashes(const report::Edit& edit) const;

  std::multimap<ir::Span, std::string> edits_;  // those at one place in the order of their adding
  std::vector<Change> changes_;
  std::map<report::Edit, ir::Span> written_;
};

}  // namespace ferry::driver
