// Comments that hide findings. They are spelled as clang-tidy's are, and can share a list with them.
#pragma once

#include <string>
#include <vector>

#include "checker/report/catalogue.h"
#include "checker/report/sources.h"

namespace ferry::report {

class Suppressions {
 public:
  explicit Suppressions(const Sources& sources) : sources_(sources) {}

  // Whether a comment hides the finding. That comment then counts as used.
  bool hides(const Finding& finding);

  // A finding for each name in the file's comments that has hidden nothing, though its rule ran,
  // or that is a rule's name misspelled.
  std::vector<Finding> unused(ir::Id file, const RuleSet& rules_that_ran);

 private:
  struct Suppression {
    std::string name;  // empty for every rule
    ir::Span span;     // of the name
    ir::Span comment;
    ir::Span reach;  // empty if it opens a stretch that nothing closes
    bool is_used = false;
  };

  std::vector<Suppression>& in_file(ir::Id file);
  void read_comment(const ir::Span& comment, std::vector<Suppression>& found) const;
  std::optional<Fix> removal(const Suppression& suppression) const;

  const Sources& sources_;
  std::map<ir::Id, std::vector<Suppression>> files_;
};

}  // namespace ferry::report
