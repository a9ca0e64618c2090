// Tries some fixes in memory, and tells from a new check which of them do harm.
//
// A new finding is not always harm. Once `copyin(x)` has become `copyin(x[0:n])`, the checker can see
// that x never comes back, which was so before. But if a new `update self(x)` overwrites what the host
// has written, the fix is at fault. So a new finding is blamed on a fix if it points into the text that
// the fix wrote, or if the fix took something away.
#pragma once

#include <map>
#include <optional>

#include "checker/driver/edit_map.h"
#include "checker/report/outcome.h"

namespace ferry::driver {

struct Checked {
  report::Outcome outcome;
  std::vector<report::Finding> unasked;  // of rules that are turned off
};

// A finding that is followed through edits.
class Tracked {
 public:
  explicit Tracked(const report::Finding& finding);

  void follow(const EditMap& edits);
  const ir::Span& place() const { return places_.front(); }
  bool has_rule_and_place_of(const report::Finding& finding) const;
  bool is(const report::Finding& finding) const;

 private:
  std::string rule_;
  std::string message_;
  std::vector<ir::Span> places_;  // the first byte of the finding, and of each note
};

class Trial {
 public:
  // Fixes are known by the index of their finding in `before`.
  using Index = std::size_t;

  struct Verdict {
    std::map<Index, std::string> faults;
    std::string common_fault;  // which is not known to be any one fix's

    // The findings that fixes have caused. If those can be fixed in turn, the faults go with them.
    std::vector<std::pair<Index, const report::Finding*>> caused;

    bool is_good() const { return faults.empty() && common_fault.empty(); }
  };

  Trial(const Checked& before, report::Sources& sources);

  // Applies those that do not clash. Each is a fix of a finding, or follows up on that.
  void apply(const std::vector<std::pair<Index, const report::Finding*>>& fixes);

  Verdict judge(const Checked& after) const;

  std::vector<Index> applied() const;
  std::size_t count() const { return count_; }
  const std::vector<EditMap>& rounds() const { return rounds_; }

 private:
  struct Attempt {
    std::vector<Tracked> targets;
    std::vector<ir::Span> written;
    bool takes_away = false;
  };

  std::optional<Index> author_of(const report::Finding& finding) const;
  void blame(const report::Finding& finding, Verdict& verdict) const;

  const Checked& before_;
  report::Sources& sources_;
  std::vector<Tracked> older_;  // all of `before`
  std::map<Index, Attempt> attempts_;
  std::vector<EditMap> rounds_;
  std::size_t count_ = 0;
};

}  // namespace ferry::driver
