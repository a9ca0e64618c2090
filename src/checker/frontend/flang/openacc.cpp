// The meaning of OpenACC 3.3 directives in Fortran.
#include <llvm/ADT/STLExtras.h>

#include "checker/frontend/flang/clause_items.h"
#include "checker/frontend/flang/directives.h"
#include "checker/frontend/models/openacc.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Action;
using ir::Construct;
using ir::Item;
using ir::Node;
using ir::Op;

class OpenAccLowering {
 public:
  OpenAccLowering(FunctionBuilder& builder, const Pragma& pragma)
      : builder_(builder), pragma_(pragma), outline_(pragma.outline()) {}

  Node lower() {
    const std::string& name = pragma_.name;
    if (pragma_.has_word("parallel") || pragma_.has_word("serial") || pragma_.has_word("kernels"))
      return pragma_.tree.is("OpenACCEndConstruct") ? Node{} : compute();
    if (name == "loop") return loop();
    if (name == "data" || name == "host data") return region([&] { return body(); });
    if (name == "enter data") return standalone(Construct::kEnter);
    if (name == "exit data") return standalone(Construct::kExit);
    if (name == "update") return standalone(Construct::kUpdate);
    if (name == "wait") return wait();
    if (name == "set") return set();
    return name == "atomic" ? ir::make(Op::kExclusive, body()) : Node{};
  }

  Node region(llvm::function_ref<Node()> lower_body) {
    begin(Construct::kRegion);
    return builder_.close_directive(lower_body());
  }

 private:
  Node body() { return builder_.statements(pragma_.body); }
  bool has(std::string_view clause) const { return pragma_.find(clause) != nullptr; }

  ir::Directive blank(Construct construct) const { return openacc::blank(outline_, construct); }

  // Saved variables are on the device for good, and allocatables from when they are allocated.
  bool is_declared_elsewhere(const Entry& entry, const Item& meaning) const {
    const bool only_creates = !meaning.to_device && !meaning.to_host && !meaning.must_be_present;
    return pragma_.name == "declare" && !meaning.must_be_present &&
           (!entry.root->link_name.empty() ||
            (entry.root->is_allocatable && only_creates && !entry.root->is_dummy));
  }

  OpenDirective& begin(Construct construct) {
    ir::Directive directive = blank(construct);
    read_queues_and_condition(directive);
    for (const Clause& clause : pragma_.clauses) {
      std::optional<Item> meaning = openacc::data_clause(outline_, clause.name);
      if (!meaning) continue;
      meaning->zeroed = clause.modifier("zero") != nullptr || clause.modifier("zero:") != nullptr;
      for (const Entry& entry : clause.entries) {
        if (!is_declared_elsewhere(entry, *meaning))
          llvm::append_range(directive.items, data_items(builder_, place_of(builder_, entry),
                                                         spelled(builder_, *meaning, clause)));
      }
    }
    Substitutes substitutes(builder_);
    substitutes.add_all(pragma_, "usedevice", openacc::use_device(outline_));
    if (construct == Construct::kKernel) {
      substitutes.add_all(pragma_, "deviceptr", {.action = Action::kTrusted});
      substitutes.add_all(
          pragma_, "firstprivate",
          {.action = Action::kPrivate, .to_device = true, .private_to_iteration = true});
    }
    OpenDirective& open = builder_.open_directive(std::move(directive));
    substitutes.move_into(open);
    for (const Clause& clause : pragma_.clauses) {
      for (const Entry& entry : clause.entries) {
        if (clause.name == "deviceptr") open.trusted.insert(entry.root);
        if (clause.name != "attach" && openacc::data_clause(outline_, clause.name))
          note_mapped(open, entry);
      }
    }
    return open;
  }

  void read_queues_and_condition(ir::Directive& directive) {
    for (const Clause& clause : pragma_.clauses) {
      if (clause.name == "async") {
        directive.asynchronous = true;
        directive.queues.push_back(clause.values.empty() ? openacc::default_queue(builder_.unit)
                                                         : builder_.value(*clause.values.front()));
      } else if (clause.name == "wait") {
        await(directive, *clause.tree);
      } else if (clause.name == "if") {
        openacc::require(directive, builder_.value(*clause.values.front()));
      } else if (clause.name == "self" && clause.entries.empty()) {
        openacc::require(directive,
                         clause.values.empty()
                             ? ir::constant(0)
                             : ir::make(Op::kNot, builder_.value(*clause.values.front())));
      } else if (clause.name == "self" && directive.construct == Construct::kKernel) {
        // Flang cannot tell a lone logical variable from a list.
        const Place flag = place_of(builder_, clause.entries.front());
        openacc::require(directive, ir::make(Op::kNot, ir::load(flag.address, ir::Scalar::kInteger,
                                                                flag.type.size)));
      }
    }
  }

  void await(ir::Directive& directive, const Tree& owner) {
    const Tree* argument =
        owner.is("AccClause") ? owner.find("AccWaitArgument") : owner.child("AccWaitArgument");
    std::vector<const Tree*> queues = argument ? argument->all("Expr") : std::vector<const Tree*>();
    const std::string written = builder_.source.text(builder_.source.span(owner), "");
    if (!queues.empty() && llvm::StringRef(written).contains_insensitive("devnum"))
      queues.erase(queues.begin());
    directive.awaits_all |= queues.empty();
    for (const Tree* queue : queues) directive.awaited.push_back(builder_.value(*queue));
  }

  Node set() {
    ir::Directive directive = blank(Construct::kWait);
    if (const Clause* device = pragma_.find("devicenum"))
      directive.device = builder_.value(*device->values.front());
    const Clause* queue = pragma_.find("defaultasync");
    Node chosen =
        queue ? openacc::set_default_queue(builder_.unit, builder_.value(*queue->values.front()))
              : Node{};
    return ir::then(builder_.add_directive(std::move(directive)), std::move(chosen));
  }

  Node standalone(Construct construct) {
    begin(construct);
    return builder_.close_directive({});
  }

  Node wait() {
    ir::Directive directive = blank(Construct::kWait);
    read_queues_and_condition(directive);
    await(directive, pragma_.tree);
    return builder_.add_directive(std::move(directive));
  }

  // What the data constructs around a compute construct tell it.
  struct Surroundings {
    std::set<const Symbol*> mapped;
    std::set<const Symbol*> trusted;
    std::set<const Symbol*> reduced;
    bool wants_present = false;
    bool copies_scalars = false;
  };

  Node compute() {
    OpenDirective& kernel = begin(Construct::kKernel);
    Surroundings around{.copies_scalars = pragma_.has_word("kernels")};
    for (const OpenDirective& open : builder_.open_directives()) {
      around.mapped.insert(open.mapped.begin(), open.mapped.end());
      around.trusted.insert(open.trusted.begin(), open.trusted.end());
    }
    // A reduction anywhere in a compute construct brings its result back.
    for (const Tree* reduction : pragma_.tree.find_all("AccObjectListWithReduction")) {
      for (const Tree& entry : reduction->child("AccObjectList")->children)
        around.reduced.insert(root_of(entry));
    }
    around.wants_present = has("default") && pragma_.find("default")->says("present");
    takes_firstprivate_ = !around.copies_scalars;
    kernel.implicit = [around](const Symbol& variable) { return implicit(variable, around); };
    kernel.loops_are_parallel = pragma_.has_word("parallel");
    return builder_.close_directive(pragma_.has_word("loop") ? loop() : with_privates(0));
  }

  static Implicit implicit(const Symbol& variable, const Surroundings& around) {
    if (around.trusted.contains(&variable)) return {true, {.action = Action::kTrusted}};
    const bool is_scalar = !is_aggregate(variable);
    const bool is_reduced = around.reduced.contains(&variable);
    if (is_scalar && !around.copies_scalars && !is_reduced && !around.mapped.contains(&variable))
      return {true, {.action = Action::kPrivate, .to_device = true, .private_to_iteration = true}};
    if (around.wants_present && !is_scalar && !is_reduced)
      return {false, {.must_be_present = true}};
    const bool is_constant = variable.intent == Symbol::Intent::kIn && !variable.is_pointer;
    return {false, {.to_device = true, .to_host = !is_constant, .private_to_iteration = is_scalar}};
  }

  Node with_privates(std::uint64_t loops) {
    Substitutes substitutes(builder_);
    for (const Clause* reduction : pragma_.all("reduction")) {
      for (const Entry& entry : reduction->entries) substitutes.add_reduction(entry);
    }
    substitutes.add_all(pragma_, "private", {.action = Action::kPrivate});
    if (builder_.is_in_kernel()) substitutes.add_counters(pragma_.tree, pragma_);
    ir::Directive directive = blank(Construct::kRegion);
    directive.takes_firstprivate = takes_firstprivate_;
    substitutes.move_into(builder_.open_directive(std::move(directive)));
    Node code = body();
    if (openacc::is_parallel(outline_, builder_.nesting())) mark_parallel(code, loops);
    return builder_.close_directive(std::move(code));
  }

  Node loop() {
    std::uint64_t depth = 1;
    if (const Clause* collapse = pragma_.find("collapse"))
      depth = collapse->values.front()->constant.value_or(1);
    if (const Clause* tile = pragma_.find("tile"))
      depth = tile->tree->find_all("AccTileExpr").size();
    Node code = with_privates(depth);
    return openacc::spawns_threads(outline_) ? ir::make(Op::kThreads, std::move(code)) : code;
  }

  FunctionBuilder& builder_;
  const Pragma& pragma_;
  Outline outline_;
  bool takes_firstprivate_ = false;
};

Node with_regions(FunctionBuilder& builder, llvm::ArrayRef<const Tree*> declares,
                  llvm::function_ref<Node()> body) {
  if (declares.empty()) return body();
  const Pragma pragma(*declares.front(), builder.source);
  return builder.collect([&] {
    builder.emit(OpenAccLowering(builder, pragma).region([&] {
      return with_regions(builder, declares.drop_front(), body);
    }));
  });
}

}  // namespace

Node lower_openacc(FunctionBuilder& builder, const Pragma& pragma) {
  return OpenAccLowering(builder, pragma).lower();
}

Node with_declare_directives(FunctionBuilder& builder, const Tree& specifications,
                             llvm::function_ref<Node()> body) {
  std::vector<const Tree*> declares = specifications.all("OpenACCDeclarativeConstruct");
  std::erase_if(declares,
                [](const Tree* directive) { return directive->child("OpenACCRoutineConstruct"); });
  return with_regions(builder, declares, body);
}

}  // namespace ferry::frontend::fortran
