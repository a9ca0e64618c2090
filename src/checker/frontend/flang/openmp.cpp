// The meaning of OpenMP 5.2 directives in Fortran.
#include <llvm/ADT/STLExtras.h>

#include "checker/frontend/flang/clause_items.h"
#include "checker/frontend/flang/directives.h"
#include "checker/frontend/models/openmp.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Action;
using ir::Construct;
using ir::Item;
using ir::Node;
using ir::Op;
using llvm::StringRef;

// The text between a clause's parentheses.
StringRef contents_of(const Clause& clause) {
  return StringRef(clause.tree->text).split('(').second.rsplit(')').first.trim();
}

StringRef category_of(const Symbol& variable) {
  if (variable.is_pointer) return "pointer";
  if (variable.is_allocatable) return "allocatable";
  return is_aggregate(variable) ? "aggregate" : "scalar";
}

Implicit by_default(StringRef behaviour, const Symbol& variable) {
  Implicit implicit = openmp::by_default(behaviour, is_aggregate(variable));
  implicit.item.looks_up = false;
  implicit.item.to_host &= variable.intent != Symbol::Intent::kIn || variable.is_pointer;
  return implicit;
}

void collect_variables(const Tree& code, std::vector<Entry>& found, const ir::Span& span) {
  const Symbol* symbol = code.is("Name") ? code.symbol : nullptr;
  if (symbol && symbol->kind == Symbol::Kind::kVariable && !symbol->is_in_block)
    found.push_back({symbol, nullptr, span});
  for (const Tree& part : code.children) {
    if (!code.is("StructureComponent") || &part == &code[0]) collect_variables(part, found, span);
  }
}

class OpenMpLowering {
 public:
  OpenMpLowering(FunctionBuilder& builder, const Pragma& pragma)
      : builder_(builder), pragma_(pragma), outline_(pragma.outline()) {}

  Node lower() {
    const std::string& name = pragma_.name;
    if (name == "target data") {
      begin(Construct::kRegion);
      return builder_.close_directive(builder_.statements(pragma_.body));
    }
    if (name == "target enter data") return standalone(Construct::kEnter);
    if (name == "target exit data") return standalone(Construct::kExit);
    if (name == "target update") return standalone(Construct::kUpdate);
    if (name == "metadirective") return metadirective();
    return pragma_.has_word("target") ? target() : on_either_side();
  }

 private:
  bool has(std::string_view clause) const { return pragma_.find(clause) != nullptr; }

  ir::Directive blank(Construct construct) const { return openmp::blank(outline_, construct); }

  Node metadirective() const {
    for (const Tree* choice : pragma_.tree.find_all("DirectiveName")) {
      if (choice->text.starts_with("target"))
        throw Unsupported{pragma_.span, "has a metadirective that chooses whether to offload"};
    }
    return {};
  }

  // Tasks that depend on the same variable are ordered, so each variable serves as a queue.
  void read_dependences(ir::Directive& directive) {
    for (const Clause* clause : pragma_.all("depend")) {
      const bool is_plain =
          clause->modifiers.size() == 1 &&
          (clause->modifier("in") || clause->modifier("out") || clause->modifier("inout"));
      if (!is_plain) directive.awaited.push_back(ir::unknown(ir::Scalar::kAddress));
      directive.awaits_all |= !is_plain;
      for (const Entry& entry : is_plain ? clause->entries : std::vector<Entry>()) {
        const Place data = place_of(builder_, entry);
        directive.awaited.push_back(data.axes.empty() ? data.address : data.origin);
      }
    }
    directive.asynchronous = has("nowait") && directive.construct != Construct::kWait;
    if (directive.asynchronous) directive.queues = directive.awaited;
  }

  void read_condition(ir::Directive& directive) {
    for (const Clause* clause : pragma_.all("if")) {
      if (clause->modifiers.empty() || clause->modifiers.front()->text.starts_with("target"))
        directive.condition = builder_.value(*clause->values.back());
    }
    const Clause* device = pragma_.find("device");
    if (!device) return;
    if (device->modifier("ancestor"))
      throw Unsupported{pragma_.span, "offloads from the device back to the host"};
    directive.device = builder_.value(*device->values.back());
    if (is_host_device(*device->values.back())) directive.condition = ir::constant(0);
  }

  Item meaning_of(const Clause& clause, Construct construct) const {
    Item meaning = spelled(
        builder_,
        {.must_be_present = clause.modifier("present") != nullptr, .keeps_attached = true}, clause);
    if (clause.name != "map") {
      meaning.action = Action::kUpdate;
      (clause.name == "to" ? meaning.to_device : meaning.to_host) = true;
      return meaning;
    }
    const Tree* type = nullptr;
    for (const char* word : {"to", "from", "tofrom", "alloc", "storage", "release", "delete"}) {
      if (!type) type = clause.modifier(word);
    }
    const StringRef direction = type ? StringRef(type->text) : "tofrom";
    meaning.keyword = type ? builder_.source.span(*type) : ir::Span{};
    meaning.to_device = direction.starts_with("to") && construct != Construct::kExit;
    meaning.to_host = direction.ends_with("from") && construct != Construct::kEnter;
    meaning.always = clause.modifier("always") != nullptr;
    meaning.finalize = clause.modifier("delete") != nullptr;
    return meaning;
  }

  void read_maps(ir::Directive& directive) {
    for (const Clause& clause : pragma_.clauses) {
      if (clause.name != "map" && clause.name != "to" && clause.name != "from") continue;
      for (const Entry& entry : clause.entries) {
        if (clause.modifier("iterator") || clause.modifier("mapper")) {
          builder_.emit(ir::make(Op::kEscape, builder_.place(*entry.root, entry.span).address));
        } else {
          llvm::append_range(directive.items, data_items(builder_, place_of(builder_, entry),
                                                         meaning_of(clause, directive.construct)));
        }
      }
    }
  }

  OpenDirective& begin(Construct construct) {
    ir::Directive directive = blank(construct);
    read_dependences(directive);
    read_condition(directive);
    read_maps(directive);
    Substitutes substitutes(builder_);
    for (const char* clause : {"usedeviceptr", "usedeviceaddr", "hasdeviceaddr"})
      substitutes.add_all(pragma_, clause, {.action = Action::kLookUp});
    substitutes.add_all(pragma_, "isdeviceptr", {.action = Action::kTrusted});
    if (construct == Construct::kKernel && !has("lastprivate"))
      substitutes.add_all(pragma_, "firstprivate", {.action = Action::kPrivate, .to_device = true});
    OpenDirective& open = builder_.open_directive(std::move(directive));
    substitutes.move_into(open);
    for (const Clause* clause : pragma_.all("map")) {
      for (const Entry& entry : clause->entries) note_mapped(open, entry);
    }
    return open;
  }

  Node standalone(Construct construct) {
    begin(construct);
    return builder_.close_directive({});
  }

  // On a combined construct these clauses imply map(tofrom).
  bool is_result(const Symbol& variable) const {
    return llvm::any_of(pragma_.clauses, [&](const Clause& clause) {
      return llvm::is_contained({"reduction", "inreduction", "lastprivate", "linear"},
                                clause.name) &&
             std::ranges::find(clause.entries, &variable, &Entry::root) != clause.entries.end();
    });
  }

  Node target() {
    begin(Construct::kKernel).implicit = [this](const Symbol& variable) {
      if (is_result(variable) || builder_.unit.declarations.linked.contains(variable.link_name))
        return by_default("tofrom", variable);
      StringRef behaviour;
      for (const Clause* clause : pragma_.all("defaultmap")) {
        const auto [chosen, category] = contents_of(*clause).split(':');
        if (llvm::is_contained({category_of(variable), StringRef("all"), StringRef()},
                               category.trim()))
          behaviour = chosen.trim();
      }
      return by_default(behaviour, variable);
    };
    return builder_.close_directive(with_privates());
  }

  Node with_privates() {
    Substitutes substitutes(builder_);
    for (const Clause* reduction : pragma_.all("reduction")) {
      for (const Entry& entry : reduction->entries) substitutes.add_reduction(entry);
    }
    substitutes.add_all(pragma_, "private", {.action = Action::kPrivate});
    if (pragma_.name != "target") {
      substitutes.add_all(
          pragma_, "lastprivate",
          {.action = Action::kPrivate, .to_device = has("firstprivate"), .to_host = true});
      substitutes.add_all(pragma_, "linear",
                          {.action = Action::kPrivate, .to_device = true, .to_host = true});
      substitutes.add_all(pragma_, "firstprivate", {.action = Action::kPrivate, .to_device = true});
    }
    if (outline_.is_any({"target", "parallel", "teams", "task", "taskloop", "do", "distribute",
                         "loop", "simd"}))
      substitutes.add_counters(pragma_.tree, pragma_);
    substitute_by_default(substitutes);

    OpenDirective& open = builder_.open_directive(blank(Construct::kRegion));
    openmp::describe_team(open, outline_);
    open.directive.takes_firstprivate = pragma_.name != "loop" && pragma_.name != "simd";
    substitutes.move_into(open);
    Node code = builder_.statements(pragma_.body);
    const Clause* collapse = pragma_.find("collapse");
    if (openmp::shares_out_loop(outline_, builder_.nesting()) && !has_one_thread())
      mark_parallel(code, collapse ? collapse->values.front()->constant.value_or(1) : 1);
    code = builder_.close_directive(std::move(code));
    return openmp::spawns_threads(outline_, builder_.nesting())
               ? ir::make(Op::kThreads, std::move(code))
               : code;
  }

  // default(private) and default(firstprivate) apply to every variable that is not shared.
  void substitute_by_default(Substitutes& substitutes) {
    const Clause* clause = pragma_.find("default");
    if (!clause || !clause->says("private")) return;
    std::vector<Entry> variables;
    for (const Tree* part : pragma_.body) collect_variables(*part, variables, pragma_.span);
    for (const Entry& variable : variables) {
      const bool is_listed = llvm::any_of(pragma_.clauses, [&](const Clause& other) {
        return other.name != "map" &&
               std::ranges::find(other.entries, variable.root, &Entry::root) != other.entries.end();
      });
      if (is_listed) continue;
      substitutes.add(variable, {.action = Action::kPrivate,
                                 .to_device = clause->says("firstprivate"),
                                 .implicit = true,
                                 .was_asked_for = true});
    }
  }

  bool has_one_thread() const {
    const Clause* threads = pragma_.find("numthreads");
    return threads && threads->values.back()->constant == 1;
  }

  Node on_either_side() {
    ir::Directive dependences = blank(Construct::kWait);
    read_dependences(dependences);
    return openmp::synchronized(
        outline_, builder_.nesting(), std::move(dependences),
        pragma_.body.empty() ? Node{} : with_privates(),
        [&](ir::Directive wait) { return builder_.add_directive(std::move(wait)); });
  }

  FunctionBuilder& builder_;
  const Pragma& pragma_;
  Outline outline_;
};

}  // namespace

Node lower_openmp(FunctionBuilder& builder, const Pragma& pragma) {
  return OpenMpLowering(builder, pragma).lower();
}

}  // namespace ferry::frontend::fortran
