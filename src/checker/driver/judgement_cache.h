// Keeps judgements between runs. One holds for as long as the functions that its roots can reach stay
// the same, and the declarations around them. So an edit to a library of helpers costs only the
// programs that can call the edited function.
//
// Code may move meanwhile. A finding quotes its lines, and so needs its files to be unchanged. Any
// other place is found again by its *anchor*, such as "the 90th node of the 4th function in reach".
#pragma once

#include <unordered_map>

#include "checker/driver/inquiry.h"

namespace ferry::driver {

class JudgementCache {
 public:
  JudgementCache(const Job& job, const report::Sources& sources);

  // Empty if there is no cache.
  std::string key_of(const Inquiry& inquiry);

  std::optional<Judgement> find(const std::string& key, const Inquiry& inquiry) const;
  void keep(const std::string& key, const Inquiry& inquiry, Judgement judgement) const;

 private:
  struct Outline {
    std::uint64_t digest = 0;
    std::vector<ir::Id> references;  // to functions
  };

  const Outline& outline_of(const ir::Function& function);
  std::uint64_t text_digest(const std::set<ir::Id>& files, const Inquiry& inquiry) const;

  const work::Store& store_;
  const report::Sources& sources_;
  std::string request_;
  std::unordered_map<const ir::Unit*, std::uint64_t> declarations_;
  std::unordered_map<const ir::Function*, Outline> outlines_;
};

}  // namespace ferry::driver
