// The data clauses that rely on an abandoned shape or policy, and the libferry calls that do the same.
#pragma once

#include <map>
#include <vector>

#include "checker/report/rewriter.h"

namespace ferry::fixes {

report::Direction direction_of(const ir::Abandoned::Entry& entry);

class DeepClauses {
 public:
  DeepClauses(const std::vector<ir::Unit>& units, const report::Sources& sources);

  bool empty() const { return uses_.empty(); }

  // Whether each clause that moves this type picks a policy by name.
  bool always_name_policy(ir::Id type) const;

  // Adds the calls, and returns the edits that take out of the clauses what is left over.
  std::vector<report::Edit> rewrite(report::Rewriter& rewriter) const;

 private:
  struct Use {
    const ir::Unit* unit = nullptr;
    const ir::Directive* directive = nullptr;
    bool is_in_block = false;
  };

  void collect(const ir::Unit& unit, const ir::Function& function, const ir::Node& node,
               bool is_in_block);
  std::vector<const ir::Abandoned::Entry*> invoked(const Use& use, const ir::Item& item) const;
  bool is_within_same_copy(const Use& use, const ir::Item& item) const;
  std::string call(const Use& use, const ir::Item& item, ir::Construct construct) const;
  void surround(const Use& use, report::Rewriter& rewriter) const;
  void replace(const Use& use, report::Rewriter& rewriter, std::vector<report::Edit>& edits) const;

  const report::Sources& sources_;
  std::vector<Use> uses_;  // the inner before the outer
  std::map<ir::Span, std::string> invocations_;
};

}  // namespace ferry::fixes
