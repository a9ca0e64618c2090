#include "checker/evidence/evidence.h"

#include <llvm/ADT/StringExtras.h>

#include "checker/summaries/call_graph.h"

namespace ferry::evidence {
namespace {

constexpr std::size_t kLongestQuotation = 60;

}  // namespace

const ir::Function* callee_of(const Step& step, const ir::Program& program) {
  const bool is_direct_call =
      step.node->op == ir::Op::kCall && (*step.node)[0].op == ir::Op::kFunction;
  return is_direct_call ? program.function((*step.node)[0].value) : nullptr;
}

const std::vector<const Event*>& Evidence::history(ObjectId object) const {
  if (histories_.empty()) {
    for (const auto& event : trace.events) {
      if (const auto subject = analysis::object_of(*event))
        histories_[*subject].push_back(event.get());
    }
  }
  return histories_[object];
}

std::optional<Data> Evidence::section(const Clause& clause, const Polynomial& base,
                                      const Region& region, Purpose purpose) const {
  const auto axes = trace.axes.find({clause.execution, clause.item});
  return names(*clause.execution, purpose)
      .section(clause.item->name, base, clause.item->element_size,
               axes == trace.axes.end() ? std::vector<Axis>() : axes->second, region);
}

const std::vector<const Execution*>& Evidence::runs_of(const ir::Directive& directive) const {
  if (runs_.empty()) {
    for (const Execution& run : trace.executions) runs_[run.directive].push_back(&run);
  }
  return runs_[&directive];
}

const Evidence* Evidence::in_general(const ir::Function& root) const {
  const auto [entry, is_new] = general_.try_emplace(&root);
  General& general = entry->second;
  if (is_new && trace.generalise) general.trace = trace.generalise(root);
  if (is_new && general.trace)
    general.evidence = std::make_unique<Evidence>(*general.trace, sources);
  return general.evidence.get();
}

std::size_t Evidence::references_to(const ir::Function& function) const {
  const auto count = [&](const ir::Node& node) {
    if (node.op == ir::Op::kFunction) ++references_[node.value];
  };
  if (references_.empty()) {
    for (const ir::Unit* unit : trace.program.units()) {
      for (const ir::Function& caller : unit->functions) {
        if (trace.program.function(caller.id) == &caller) summaries::for_each_node(caller, count);
      }
    }
  }
  return references_[function.id];
}

ir::Span Evidence::user_span(const Site& site) const {
  ir::Span span = site.span;
  for (const Step* step = site.step; step; step = step->outer) {
    if (step->node->op != ir::Op::kCall && span) continue;
    const ir::Function* callee = callee_of(*step, trace.program);
    if (span && (!callee || callee->origin == ir::Function::Origin::kProgram)) break;
    span = step->node->span;
  }
  return span;
}

std::string Evidence::text(const Site& site) const {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(sources.text(user_span(site)), words);
  const std::string line = llvm::join(words, " ");
  return line.size() > kLongestQuotation ? line.substr(0, kLongestQuotation) + "..." : line;
}

std::string Evidence::text(const Clause& clause) const {
  const ir::Item& item = *clause.item;
  const bool is_written_out =
      !item.implicit && !directive_of(clause).is_call && !item.span.in_macro;
  return is_written_out ? text(Site{item.span}) : item.name;
}

std::string Evidence::text(const Use& use, const State& state) const {
  std::string written = text(use.site);
  if (!user_span(use.site).in_macro) return written;
  // A macro that takes the data as an argument, such as an assertion, is no name for it.
  const std::string name = name_of(use.object, state, use.site);
  const llvm::StringRef arguments =
      llvm::StringRef(sources.text(user_span(use.site))).split('(').second;
  return arguments.contains(name) ? name : written;
}

std::string Evidence::name_of(ObjectId id, const State& state, const Site& site) const {
  const ObjectState* object = trace.find(state, id);
  const Names visible = names(state, site.step, Purpose::kMessage);
  std::optional<Data> data = visible.data(id, {0, object && object->size ? *object->size : 1});
  if (!data) data = visible.data(id, {0, 1});
  if (data) return data->name;
  if (const ir::Variable* variable = trace.objects[id].variable;
      variable && !variable->name.empty())
    return variable->name;
  const auto mappings = of<Mapped>(id);
  return mappings.empty() ? text(site) : mappings.front()->clause.item->name;
}

std::string Evidence::elements(const Use& use, const Region& region,
                               const Execution& execution) const {
  if (region.has_exact_ends()) {
    const Names visible = names(execution, Purpose::kMessage);
    const std::optional<Data> first = visible.data(use.object, {region.start, 1});
    const std::optional<Data> last = visible.data(use.object, {region.end() - 1, 1});
    if (first && last && !first->is_whole() && first->name == last->name && !last->is_whole()) {
      const std::string from = syntax::first_element(*first);
      const std::string to = syntax::first_element(*last);
      return from == to ? from : fmt::format("{} to {}", from, to);
    }
  }
  return fmt::format("'{}'", text(use.site));
}

}  // namespace ferry::evidence
