#include "checker/rules/context.h"

#include <llvm/ADT/StringExtras.h>

namespace ferry::rules {
namespace {

constexpr std::size_t kMostCallsTold = 4;
constexpr std::size_t kLongestQuotation = 60;

std::optional<ObjectId> subject_of(const Event& event) {
  return std::visit(
      [](const auto& kind) -> std::optional<ObjectId> {
        if constexpr (requires { kind.object; }) return kind.object;
        if constexpr (requires { kind.use; }) return kind.use.object;
        if constexpr (requires { kind.pointee; }) return kind.pointee.object;
        return std::nullopt;
      },
      event);
}

const ir::Function* callee_of(const Step& step, const ir::Program& program) {
  const bool is_direct_call =
      step.node->op == ir::Op::kCall && (*step.node)[0].op == ir::Op::kFunction;
  return is_direct_call ? program.function((*step.node)[0].value) : nullptr;
}

}  // namespace

Draft& Draft::note(const ir::Span& span, std::string message) {
  std::vector<report::Note>& notes = candidate_.finding.notes;
  if (llvm::none_of(notes, [&](const report::Note& old) {
        return old.span == span && old.message == message;
      })) {
    notes.push_back({span, std::move(message)});
  }
  return *this;
}

Draft& Draft::note(const Site& site, std::string message) {
  return note(context_.user_span(site), std::move(message)).note_calls(site);
}

Draft& Draft::note_calls(const Site& site) {
  std::size_t told = 0;
  for (const Step* step = site.step; step && told < kMostCallsTold; step = step->outer) {
    const ir::Function* callee = callee_of(*step, context_.trace.program);
    if (!callee || callee->origin != ir::Function::Origin::kProgram) continue;
    if (!calls_told_.insert(step).second) break;
    note(step->node->span, fmt::format("  in this call to '{}'", callee->name));
    ++told;
  }
  return *this;
}

Draft& Draft::note_storage(ObjectId id) {
  const Object& object = context_.trace.objects[id];
  if (object.kind == Object::Kind::kHeap)
    return note(context_.user_span(object.made_at), "the data is allocated here");
  if (!object.variable || !object.made_at.span || object.variable->name.empty()) return *this;
  return note(object.made_at.span, fmt::format("'{}' is declared here", object.variable->name));
}

Draft& Draft::note_mapping(const Clause& clause) {
  if (!clause) return *this;
  const Site site{clause.item->span, clause.execution->site.step};
  return note(site, fmt::format("'{}' is {}mapped here", context_.text(clause),
                                clause.item->implicit ? "implicitly " : ""));
}

Draft& Draft::blame(const Cause& cause) {
  candidate_.causes.push_back(cause);
  return *this;
}

Draft& Draft::follows_from(const Cause& cause) {
  candidate_.follows_from.push_back(cause);
  return *this;
}

Context::Context(Trace& trace, const report::Sources& sources, const std::set<Cause>& blamed,
                 std::set<Cause>& acquitted)
    : trace(trace), sources(sources), blamed_(blamed), acquitted_(acquitted) {}

const std::vector<const Event*>& Context::history(ObjectId object) const {
  if (histories_.empty()) {
    for (const auto& event : trace.events) {
      if (const auto subject = subject_of(*event)) histories_[*subject].push_back(event.get());
    }
  }
  return histories_[object];
}

std::optional<Draft> Context::report(const Cause& cause, const Site& site, std::string message) {
  if (blamed_.contains(cause) ||
      !blamed_in_trace_.emplace(cause.first, cause.second + std::string(rule_)).second)
    return std::nullopt;
  return Draft(*this, candidates_.emplace_back(
                          report::Finding{std::string(rule_), user_span(site), std::move(message)},
                          site.time, std::vector{cause}));
}

std::optional<Draft> Context::report(const Cause& cause, const Clause& clause,
                                     std::string message) {
  return report(cause, Site{clause.item->span, clause.execution->site.step, time_of(clause)},
                std::move(message));
}

Cause Context::absence_of(ObjectId id, const ir::Span& fallback) const {
  // One allocation function makes many arrays, and the outermost call tells them apart.
  const Site& made_at = trace.objects[id].made_at;
  std::string context = "absent";
  for (const Step* step = made_at.step; step; step = step->outer) {
    if (step->node->op == ir::Op::kCall) context += fmt::format(" {}", step->node->span.begin);
  }
  return {made_at.span ? made_at.span : fallback, context};
}

std::optional<Data> Context::section(const Clause& clause, const Polynomial& base,
                                     const Region& region) const {
  const auto axes = trace.axes.find({clause.execution, clause.item});
  return names(*clause.execution)
      .section(clause.item->name, base, clause.item->element_size,
               axes == trace.axes.end() ? std::vector<Axis>() : axes->second, region);
}

ir::Span Context::user_span(const Site& site) const {
  ir::Span span = site.span;
  for (const Step* step = site.step; step; step = step->outer) {
    if (step->node->op != ir::Op::kCall && span) continue;
    const ir::Function* callee = callee_of(*step, trace.program);
    if (span && (!callee || callee->origin == ir::Function::Origin::kProgram)) break;
    span = step->node->span;
  }
  return span;
}

std::string Context::text(const Site& site) const {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(sources.text(user_span(site)), words);
  const std::string line = llvm::join(words, " ");
  return line.size() > kLongestQuotation ? line.substr(0, kLongestQuotation) + "..." : line;
}

std::string Context::text(const Clause& clause) const {
  const ir::Item& item = *clause.item;
  const bool is_written_out =
      !item.implicit && !directive_of(clause).is_call && !item.span.in_macro;
  return is_written_out ? text(Site{item.span}) : item.name;
}

std::string Context::text(const Use& use, const State& state) const {
  std::string written = text(use.site);
  if (!user_span(use.site).in_macro) return written;
  // A macro that takes the data as an argument, such as an assertion, is no name for it.
  const std::string name = name_of(use.object, state, use.site);
  const llvm::StringRef arguments =
      llvm::StringRef(sources.text(user_span(use.site))).split('(').second;
  return arguments.contains(name) ? name : written;
}

std::string Context::name_of(ObjectId id, const State& state, const Site& site) const {
  const ObjectState* object = trace.find(state, id);
  const Names visible = names(state, site.step);
  std::optional<Data> data = visible.data(id, {0, object && object->size ? *object->size : 1});
  if (!data) data = visible.data(id, {0, 1});
  if (data) return data->name;
  if (const ir::Variable* variable = trace.objects[id].variable;
      variable && !variable->name.empty())
    return variable->name;
  const auto mappings = of<Mapped>(id);
  return mappings.empty() ? text(site) : mappings.front()->clause.item->name;
}

std::string Context::elements(const Use& use, const Region& region,
                              const Execution& execution) const {
  if (region.has_exact_ends()) {
    const Names visible = names(execution);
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

}  // namespace ferry::rules
