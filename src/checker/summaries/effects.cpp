// A points-to analysis of one function that ignores the order of its statements. Each expression
// yields the roots that it may point into, and each local variable collects all that is stored in it:
//
//     double* p = g->u;      p holds {beyond g}
//     if (odd) p = spare;    and now {beyond g, spare}
//     p[i] = 0;              so both may be written
//
// The body is gone over until no variable gains a root.
#include "checker/summaries/effects.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace ferry::summaries {
namespace {

using ir::Function;
using ir::Node;
using ir::Op;
using Depth = Root::Depth;
using Kind = Root::Kind;

Roots only(const Root& root) {
  Roots roots;
  roots.set(root.number());
  return roots;
}

class EffectFinder {
 public:
  EffectFinder(const Function& function, Summaries& summaries)
      : function_(function), summaries_(summaries), held_(function.variables.size() + 1) {
    for (unsigned index = 0; index < function.parameters; ++index)
      held_[index] = only({Kind::kParameter, index});
  }

  Summary find() {
    do {
      has_grown_ = false;
      visit(function_.body);
    } while (has_grown_);
    return std::move(summary_);
  }

 private:
  static Roots local(std::size_t index) {
    return only({Kind::kLocal, static_cast<unsigned>(index)});
  }

  // The blocks that the function allocates are one more variable.
  Roots own_blocks() const { return local(function_.variables.size()); }

  // Where the pointers that lie at these addresses lead.
  Roots load(const Roots& addresses) const {
    Roots loaded;
    for (const unsigned number : addresses) {
      const Root root = Root::numbered(number);
      loaded |= root.kind == Kind::kLocal ? held_[root.index]
                                          : only({root.kind, root.index, Depth::kBeyond});
    }
    return loaded;
  }

  Roots closure(Roots roots) const {
    for (bool has_grown = true; has_grown;) has_grown = roots |= load(roots);
    return roots;
  }

  static void add(Roots& effect, const Roots& roots) {
    for (const unsigned number : roots) {
      if (Root::numbered(number).kind != Kind::kLocal) effect.set(number);
    }
  }

  Roots touch(Roots& effect, Roots addresses) {
    add(effect, addresses);
    if (is_in_kernel_) add(summary_.moves, addresses);
    return addresses;
  }

  Roots write(Roots addresses) {
    if (!is_in_kernel_) add(summary_.host_writes, addresses);
    return touch(summary_.writes, std::move(addresses));
  }

  // The data may be reached by ways that no root stands for, so anything may be done to it.
  void escape(const Roots& roots) {
    const Roots all = closure(roots);
    for (Roots* effect : {&summary_.reads, &summary_.writes, &summary_.host_writes, &summary_.maps})
      add(*effect, all);
  }

  // No root stands for a link that the function itself makes in its caller's data.
  void store(const Roots& addresses, const Roots& pointers) {
    const bool is_callers =
        !addresses.empty() && Root::numbered(addresses.find_first()).kind != Kind::kLocal;
    if (is_callers) escape(pointers);
    store_in_locals(addresses, pointers);
  }

  void store_in_locals(const Roots& addresses, const Roots& pointers) {
    for (const unsigned number : addresses) {
      const Root root = Root::numbered(number);
      if (root.kind == Kind::kLocal) has_grown_ |= held_[root.index] |= pointers;
    }
  }

  Roots visit_all(llvm::ArrayRef<Node> nodes) {
    Roots roots;
    for (const Node& node : nodes) roots |= visit(node);
    return roots;
  }

  Roots visit(const Node& node) {
    switch (node.op) {
      case Op::kLocal:
        return local(node.value);
      case Op::kGlobal:
        return only(summaries_.root_of(node.value));
      case Op::kOuter:
        return {};  // whoever calls an internal procedure allows for its host's variables
      case Op::kFunction:
        apply_callback(summaries_.program.function(node.value));
        return {};
      case Op::kLet: {
        const Roots value = visit(node[0]);
        has_grown_ |= lets_[node.value] |= value;
        return {};
      }
      case Op::kRecall:
        return lets_[node.value];
      case Op::kSequence:
        if (node.operands.empty()) return {};
        visit_all(llvm::ArrayRef(node.operands).drop_back());
        return visit(node.operands.back());
      case Op::kReturn:
        add(summary_.returns, closure(visit(node[0])));
        return {};
      case Op::kCall:
        return visit_call(node);
      case Op::kDirective:
        visit_directive(function_.directives[node.value], node[0]);
        return {};
      default:
        return visit_memory(node);
    }
  }

  Roots visit_memory(const Node& node) {
    switch (node.op) {
      case Op::kLoad: {
        const Roots addresses = touch(summary_.reads, visit(node[0]));
        return node.scalar == ir::Scalar::kAddress ? load(addresses) : Roots();
      }
      case Op::kStore:
        return visit_store(node);
      case Op::kRead:
      case Op::kWrite:
        visit(node[1]);
        node.op == Op::kRead ? touch(summary_.reads, visit(node[0])) : write(visit(node[0]));
        return {};
      case Op::kCopy:
        visit_copy(node);
        return {};
      case Op::kAllocate:
        visit(node[0]);
        return own_blocks();
      case Op::kResize:
      case Op::kFree:
        return touch(summary_.maps, visit_all(node.operands));
      case Op::kEscape:
        escape(visit(node[0]));
        return {};
      case Op::kComplete:
        summary_.waits = true;
        return {};
      default:
        return visit_all(node.operands);
    }
  }

  Roots visit_store(const Node& node) {
    const Roots addresses = write(visit(node[0]));
    add(summary_.reads, addresses);  // as `x += 1` does
    const Roots value = visit(node[1]);
    if (node.scalar != ir::Scalar::kAddress) return {};
    store(addresses, value);
    return value | load(addresses);  // as of `p++`
  }

  void visit_copy(const Node& node) {
    const Roots to = write(visit(node[0]));
    const Roots from = touch(summary_.reads, visit(node[1]));
    visit(node[2]);
    if (node.has(ir::kEitherSide)) add(summary_.moves, to | from);
    store(to, load(from));
  }

  void visit_directive(const ir::Directive& directive, const Node& body) {
    summary_.has_directives = true;
    summary_.waits |= directive.awaits_all || !directive.awaited.empty();
    visit(directive.condition);
    const bool lasts =
        directive.construct == ir::Construct::kEnter || directive.construct == ir::Construct::kExit;
    for (const ir::Item& item : directive.items) {
      visit(item.bytes);
      Roots named = visit(item.address) | visit(item.pointee);
      if (item.variable >= 0) {
        const bool is_copy = item.action == ir::Action::kPrivate && !item.indirect;
        store_in_locals(local(item.variable), is_copy ? load(named) : named);
        add(summary_.reads, named);
        add(summary_.moves, load(visit(item.holder)));
        if (item.to_host) write(named);
        continue;
      }
      named |= visit(item.holder);
      if (item.shape == ir::Shape::kGraph) named = closure(named);
      add(summary_.moves, named);
      if (item.to_host) add(summary_.fetches, named);
      if (lasts || item.shape == ir::Shape::kGraph) add(summary_.maps, named);
    }
    const llvm::SaveAndRestore kernel(
        is_in_kernel_, is_in_kernel_ || directive.construct == ir::Construct::kKernel);
    visit(body);
  }

  Roots visit_call(const Node& node) {
    if (node[0].op != Op::kFunction) visit(node[0]);
    std::vector<Roots> arguments;
    for (const Node& argument : llvm::drop_begin(node.operands))
      arguments.push_back(visit(argument));
    const std::vector<const Function*> targets = summaries_.calls.targets(node);
    summary_.calls_unseen_code |= targets.empty() && !is_in_kernel_;
    Roots result;
    for (const Function* callee : targets)
      result |= callee->body ? apply(*callee, arguments) : apply_bodiless(*callee, arguments);
    return node.scalar == ir::Scalar::kAddress ? result : Roots();
  }

  // A library that is given a function may call it, with whatever else it is given.
  void apply_callback(const Function* callback) {
    if (callback && callback->body) apply(*callback, {});
  }

  Roots apply_bodiless(const Function& callee, llvm::ArrayRef<Roots> arguments) {
    summary_.calls_unseen_code |= callee.origin == Function::Origin::kProgram && !is_in_kernel_;
    Roots given = own_blocks();
    for (const Roots& argument : arguments) given |= argument;
    given = closure(given);
    touch(summary_.reads, given);
    return write(given);
  }

  Roots apply(const Function& callee, llvm::ArrayRef<Roots> arguments) {
    const Summary& summary = summaries_.of(callee);
    summary_.has_directives |= summary.has_directives;
    summary_.waits |= summary.waits;
    summary_.calls_unseen_code |= summary.calls_unseen_code && !is_in_kernel_;
    if (callee.host == function_.id) {
      for (std::size_t index = 0; index < function_.variables.size(); ++index) escape(local(index));
    }
    touch(summary_.reads, translate(summary.reads, arguments));
    const Roots written = touch(summary_.writes, translate(summary.writes, arguments));
    write(translate(summary.host_writes, arguments));
    add(summary_.fetches, translate(summary.fetches, arguments));
    add(summary_.moves, translate(summary.moves, arguments));
    add(summary_.maps, translate(summary.maps, arguments));
    store_in_locals(written, own_blocks());
    return translate(summary.returns, arguments) | own_blocks();
  }

  // The callee's roots, in terms of this function's.
  Roots translate(Roots roots, llvm::ArrayRef<Roots> arguments) const {
    Roots passed;
    while (!roots.empty()) {
      const Root root = Root::numbered(roots.find_first());
      if (root.kind != Kind::kParameter) break;
      roots.reset(root.number());
      if (root.index >= arguments.size()) continue;
      const Roots& argument = arguments[root.index];
      passed |= root.depth == Depth::kDirect ? argument : closure(load(argument));
    }
    return roots | passed;
  }

  const Function& function_;
  Summaries& summaries_;
  Summary summary_;
  std::vector<Roots> held_;  // what each variable may point into
  std::map<std::int64_t, Roots> lets_;
  bool is_in_kernel_ = false;
  bool has_grown_ = false;
};

}  // namespace

Summary effects_of(const Function& function, Summaries& summaries) {
  return EffectFinder(function, summaries).find();
}

}  // namespace ferry::summaries
