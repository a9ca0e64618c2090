// Reads Flang's OpenACC directives, for models/openacc.h to lower.
#include "checker/frontend/models/openacc.h"

#include "checker/frontend/flang/directives.h"
#include "checker/frontend/flang/syntax.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Item;
using ir::Node;

class OpenAccSyntax : public FlangSyntax {
 public:
  OpenAccSyntax(FunctionBuilder& builder, const Pragma& pragma) : FlangSyntax(builder, pragma) {
    if (pragma.name == "wait")
      outline.clauses.push_back({.name = "wait", .index = pragma.clauses.size()});
    if (!outline.is_any({"parallel", "serial", "kernels"})) return;
    // A reduction anywhere in a compute construct brings its result back.
    for (const Tree* reduction : pragma.tree.find_all("AccObjectListWithReduction")) {
      for (const Tree& entry : reduction->child("AccObjectList")->children)
        results_.insert(root_of(entry));
    }
  }

  std::vector<Node> values(const ClauseOutline& clause) override {
    if (clause.index == pragma_.clauses.size()) return queues(pragma_.tree);
    if (clause.name == "wait") return queues(*written(clause).tree);
    if (written(clause).entries.empty()) return FlangSyntax::values(clause);
    // In `self`, Flang cannot tell a lone logical variable from a list.
    const Place flag = place_of(builder_, written(clause).entries.front());
    return {ir::load(flag.address, ir::Scalar::kInteger, flag.type.size)};
  }

  void add_data(const ClauseOutline& clause, Item meaning, ir::Directive& to) override {
    meaning = spelled(builder_, std::move(meaning), written(clause));
    for (const Entry& entry : written(clause).entries) {
      if (!is_declared_elsewhere(entry, meaning))
        llvm::append_range(to.items, data_items(builder_, place_of(builder_, entry), meaning));
    }
  }

  void substitute_counters(std::uint64_t /*loops*/) override {
    if (builder_.is_in_kernel()) substitutes_.add_counters(pragma_.tree, pragma_);
  }

 private:
  // Saved variables are on the device for good, and allocatables from when they are allocated.
  bool is_declared_elsewhere(const Entry& entry, const Item& meaning) const {
    const bool only_creates = !meaning.to_device && !meaning.to_host && !meaning.must_be_present;
    return pragma_.name == "declare" && !meaning.must_be_present &&
           (!entry.root->link_name.empty() ||
            (entry.root->is_allocatable && only_creates && !entry.root->is_dummy));
  }

  std::vector<Node> queues(const Tree& owner) {
    const Tree* argument =
        owner.is("AccClause") ? owner.find("AccWaitArgument") : owner.child("AccWaitArgument");
    if (!argument) return {};
    const std::string text = builder_.source.text(builder_.source.span(owner), "");
    const bool has_device = llvm::StringRef(text).contains_insensitive("devnum");
    const std::vector<const Tree*> expressions = argument->all("Expr");
    std::vector<Node> queues;
    for (const Tree* queue : llvm::drop_begin(expressions, has_device && !expressions.empty()))
      queues.push_back(builder_.value(*queue));
    return queues;
  }
};

Node with_regions(FunctionBuilder& builder, llvm::ArrayRef<const Tree*> declares,
                  llvm::function_ref<Node()> body) {
  if (declares.empty()) return body();
  const Pragma pragma(*declares.front(), builder.source);
  return builder.collect([&] {
    OpenAccSyntax syntax(builder, pragma);
    builder.emit(openacc::lower_region(
        syntax, [&] { return with_regions(builder, declares.drop_front(), body); }));
  });
}

}  // namespace

Node lower_openacc(FunctionBuilder& builder, const Pragma& pragma) {
  if (pragma.tree.is("OpenACCEndConstruct")) return {};
  OpenAccSyntax syntax(builder, pragma);
  return openacc::lower(syntax);
}

Node with_declare_directives(FunctionBuilder& builder, const Tree& specifications,
                             llvm::function_ref<Node()> body) {
  std::vector<const Tree*> declares = specifications.all("OpenACCDeclarativeConstruct");
  std::erase_if(declares,
                [](const Tree* directive) { return directive->child("OpenACCRoutineConstruct"); });
  return with_regions(builder, declares, body);
}

}  // namespace ferry::frontend::fortran
