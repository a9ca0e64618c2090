// Works out summaries bottom-up over the call graph, when they are first asked for. The functions of
// one cycle start from empty summaries, and are summarised again until none grows.
#pragma once

#include <unordered_map>

#include "checker/summaries/call_graph.h"
#include "checker/summaries/summary.h"

namespace ferry::summaries {

class Summaries {
 public:
  explicit Summaries(const ir::Program& program);

  const ir::Program& program;
  CallGraph calls;

  const Summary& of(const ir::Function& function);

  // With what the functions that it is given may do to globals. A null one may be any.
  const Summary& of(const ir::Function& function, std::vector<const ir::Function*> callbacks);

  Root root_of(ir::Id global) const { return {Root::Kind::kGlobal, global_indices_.at(global)}; }

 private:
  struct Entry {
    Summary summary;
    std::size_t position = 0;  // in `open_`
    bool is_open = true;
  };

  std::size_t visit(const ir::Function& function);
  void close_cycle(std::size_t first);

  std::unordered_map<ir::Id, unsigned> global_indices_;
  std::unordered_map<const ir::Function*, Entry> entries_;
  std::map<std::pair<const ir::Function*, std::vector<const ir::Function*>>, Summary> combined_;
  std::vector<const ir::Function*> open_;
};

}  // namespace ferry::summaries
