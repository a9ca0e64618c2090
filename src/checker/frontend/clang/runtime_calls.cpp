// Calls to the OpenACC, OpenMP and CUDA runtimes, to libferry and to MPI. Most become the directive
// that does the same.
#include "checker/frontend/clang/library.h"
#include "checker/frontend/mpi.h"

namespace ferry::frontend {
namespace {

using namespace clang;
using ir::Action;
using ir::Construct;
using ir::Node;
using ir::Op;
using ir::Scalar;

class RuntimeCall {
 public:
  RuntimeCall(FunctionBuilder& builder, const Call& call)
      : builder_(builder),
        call_(call),
        span_(builder.source.span(call.code)),
        count_(call.arguments.size()) {}

  std::optional<Node> openacc(llvm::StringRef name) {
    const bool is_asynchronous = count_ > 0 && name.consume_back("_async");
    if (name.starts_with("wait") || name.starts_with("async_")) return wait(name, is_asynchronous);
    const bool finalizes = name.consume_back("_finalize");
    if (const std::optional<Meaning> meaning = data_routine(name); meaning && count_ > 0) {
      return data_call(*meaning, finalizes, is_asynchronous);
    }
    if (count_ == 2 && name == "set_device_num") return select_device();
    if (count_ == 1 && name == "set_default") return set_default_queue(builder_, argument(0));
    if (count_ == 1 && name == "malloc") return allocate();
    if (count_ == 1 && name == "free") return release();
    if (count_ == 1 && name == "deviceptr")
      return ir::make(Op::kDeviceAddress, argument(0)).at(span_);
    if (count_ == 1 && name == "hostptr") return ir::make(Op::kHostAddress, argument(0));
    if (count_ == 2 && name == "is_present")
      return ir::make(Op::kIsPresent, argument(0), argument(1));
    if (count_ >= 3 && name.starts_with("memcpy") && name != "memcpy_d2d")
      return copy(argument(0), argument(1), argument(2));
    if (name == "map_data" || name == "unmap_data" || name == "memcpy_d2d") return give_up();
    return std::nullopt;
  }

  std::optional<Node> openmp(llvm::StringRef name) {
    if (count_ == 1 && name == "set_default_device") return select_device();
    if (name == "is_initial_device") return ir::make(Op::kNot, ir::make(Op::kOnDevice));
    if (count_ == 2 && name == "target_alloc")
      return names_host(1) ? ir::make(Op::kAllocate, argument(0)).at(span_) : allocate();
    if (count_ == 2 && name == "target_free") return release();
    if (count_ == 2 && name == "target_is_present" && !names_host(1))
      return ir::make(Op::kIsPresent, argument(0), ir::constant(1));
    if (count_ == 2 && name == "get_mapped_ptr")
      return names_host(1) ? argument(0) : ir::make(Op::kDeviceAddress, argument(0)).at(span_);
    if (count_ >= 7 && (name == "target_memcpy" || name == "target_memcpy_async")) {
      return ir::then(
          copy(ir::add(argument(0), argument(3)), ir::add(argument(1), argument(4)), argument(2)),
          ir::unknown());
    }
    if (name.starts_with("target_")) return give_up();
    return std::nullopt;
  }

  std::optional<Node> libferry(llvm::StringRef name) {
    const bool is_asynchronous = name.consume_back("_async");
    const std::size_t members_at = is_asynchronous ? 2 : 1;
    const std::optional<Meaning> meaning = data_routine(name);
    if (count_ == 1 && name == "set_device") return ir::then(select_device(), ir::constant(0));
    // Which block libferry takes a pointer to lead into is no longer what the analysis takes.
    if (name == "add_block") return give_up();
    if (!meaning) return only_evaluate();
    if (count_ < members_at) return std::nullopt;
    ir::Item item = item_for(*meaning);
    item.shape = ir::Shape::kGraph;
    item.keeps_attached = true;
    item.zeroed = name == "create";  // it sends the blocks that hold pointers, so none is unset
    item.address = argument(0);
    if (const auto* members =
            count_ > members_at
                ? dyn_cast<StringLiteral>(call_.arguments[members_at]->IgnoreParenImpCasts())
                : nullptr) {
      for (const llvm::StringRef member : llvm::split(members->getString(), ','))
        item.members.push_back(member.trim().str());
    }
    ir::Directive directive = directive_for(meaning->construct);
    directive.items.push_back(std::move(item));
    directive.asynchronous = is_asynchronous;
    if (is_asynchronous) directive.queues.push_back(argument(1));
    return ir::then(builder_.add_directive(std::move(directive)), ir::constant(0));
  }

  // CUDA's and HIP's. Managed and pinned blocks serve both sides, and so stay unknown.
  std::optional<Node> vendor(llvm::StringRef name) {
    const Node succeeded = ir::constant(0);
    if (count_ >= 2 && (name == "Malloc" || name == "MallocAsync")) {
      Node block = ir::make(Op::kAllocate, argument(1)).with(ir::kDeviceMemory).at(span_);
      return ir::then(ir::store(argument(0), std::move(block), Scalar::kAddress).at(span_),
                      succeeded);
    }
    if (count_ >= 1 && (name == "Free" || name == "FreeAsync"))
      return ir::then(release(), succeeded);
    if (count_ >= 4 && (name == "Memcpy" || name == "MemcpyAsync"))
      return ir::then(copy(argument(0), argument(1), argument(2)), succeeded);
    if (name == "HostRegister") return give_up();
    // A stream may be one of OpenACC's queues.
    if (name.ends_with("Synchronize")) return wait("wait_all", false);
    return std::nullopt;
  }

  std::optional<Node> message_passing() {
    const auto address = [&](std::size_t index) {
      return ir::then(argument(index)).at(builder_.source.span(call_.arguments[index]));
    };
    const auto integer = [&](std::size_t index) { return argument(index); };
    const auto name = [&](std::size_t index) {
      const Decl* constant =
          call_.arguments[index]->IgnoreParenCasts()->getReferencedDeclOfCallee();
      return constant ? cast<NamedDecl>(constant)->getNameAsString() : "";
    };
    std::optional<mpi::Accesses> accesses =
        mpi::buffer_accesses(call_.name, {count_, address, integer, name});
    if (!accesses) return std::nullopt;
    std::vector<Node> others;
    for (const auto& [index, value] : llvm::enumerate(call_.arguments)) {
      if (!llvm::is_contained(accesses->buffers, index))
        others.push_back(library_argument(builder_, value, call_.callee));
    }
    return ir::then(std::move(accesses->code),
                    builder_.call(call_.callee, std::move(others), span_));
  }

 private:
  Node argument(std::size_t index) { return builder_.expression(call_.arguments[index]); }
  Node allocate() { return ir::make(Op::kAllocate, argument(0)).with(ir::kDeviceMemory).at(span_); }
  Node release() { return ir::make(Op::kFree, argument(0)).with(ir::kDeviceMemory).at(span_); }

  Node copy(Node to, Node from, Node bytes) {
    return ir::make(Op::kCopy, std::move(to), std::move(from), std::move(bytes))
        .with(ir::kEitherSide)
        .at(span_);
  }

  Node select_device() {
    ir::Directive directive = directive_for(Construct::kWait);
    directive.device = argument(0);
    return builder_.add_directive(std::move(directive));
  }

  Node give_up() {
    Node result = ir::unknown(scalar_of(call_.code->getType()));
    for (std::size_t index = 0; index < count_; ++index)
      result.operands.push_back(ir::make(Op::kEscape, argument(index)));
    return result;
  }

  Node only_evaluate() {
    Node result = ir::make(Op::kInput).yielding(Scalar::kInteger);
    for (std::size_t index = 0; index < count_; ++index) result.operands.push_back(argument(index));
    return result;
  }

  bool names_host(std::size_t index) const { return is_host_device(call_.arguments[index]); }

  ir::Directive directive_for(Construct construct) const {
    return {.construct = construct,
            .model = builder_.unit.unit.model,
            .is_call = true,
            .span = span_,
            .extent = span_};
  }

  ir::Item item_for(const Meaning& meaning) {
    const Expr* pointer = call_.arguments[0]->IgnoreParenCasts();
    const auto* address_of = dyn_cast<UnaryOperator>(pointer);
    const bool is_whole = address_of && address_of->getOpcode() == UO_AddrOf;
    const QualType type = pointer->getType();
    const QualType element = type->isArrayType()
                                 ? builder_.context.getAsArrayType(type)->getElementType()
                                 : type->getPointeeType();
    return {.action = meaning.action,
            .shape = is_whole ? ir::Shape::kWhole : ir::Shape::kSection,
            .to_device = meaning.to_device,
            .to_host = meaning.to_host,
            .must_be_present = meaning.action == Action::kUpdate,
            .name = builder_.source.text(is_whole ? address_of->getSubExpr() : pointer),
            .type = element.isNull() ? 0 : builder_.unit.type_id(element),
            .element_size = element.isNull() ? 1 : builder_.unit.size_of(element),
            .span = span_,
            .clause = span_,
            .keyword = builder_.source.span(call_.code->getCallee())};
  }

  Node data_call(const Meaning& meaning, bool finalizes, bool is_asynchronous) {
    std::vector<Node> code;
    const Node address = builder_.remember(argument(0), Scalar::kAddress, code);
    ir::Item item = item_for(meaning);
    item.finalize = finalizes;
    if (meaning.action == Action::kAttach) {
      item.holder = address;
      item.address = ir::load_pointer(address).at(span_);
    } else {
      item.address = address;
      item.bytes = count_ > 1 ? argument(1) : ir::unknown();
      if (count_ > 1) item.subscript = builder_.source.span(call_.arguments[1]);
    }
    ir::Directive directive = directive_for(meaning.construct);
    directive.items.push_back(std::move(item));
    directive.asynchronous = is_asynchronous;
    if (is_asynchronous) directive.queues.push_back(argument(count_ - 1));
    code.push_back(builder_.add_directive(std::move(directive)));
    if (call_.code->getType()->isPointerType())
      code.push_back(ir::make(Op::kDeviceAddress, address).at(span_));
    return ir::sequence(std::move(code));
  }

  // Testing a queue counts as waiting for it: a program that tests goes on to wait.
  Node wait(llvm::StringRef name, bool is_asynchronous) {
    ir::Directive directive = directive_for(Construct::kWait);
    directive.awaits_all = name.contains("_all") || name.contains("_any") || count_ == 0;
    if (!directive.awaits_all) directive.awaited.push_back(argument(0));
    directive.asynchronous = is_asynchronous;
    if (is_asynchronous)
      directive.queues.push_back(argument(directive.awaits_all || count_ < 2 ? 0 : 1));
    return ir::then(builder_.add_directive(std::move(directive)), ir::unknown());
  }

  FunctionBuilder& builder_;
  const Call& call_;
  ir::Span span_;
  std::size_t count_;
};

}  // namespace

// The variable holds one more than the queue's number, so that it starts as acc_async_noval.
Node default_queue(FunctionBuilder& builder) {
  return ir::subtract(ir::load(builder.unit.runtime_variable("default queue"), Scalar::kInteger),
                      ir::constant(1));
}

Node set_default_queue(FunctionBuilder& builder, Node queue) {
  return ir::store(builder.unit.runtime_variable("default queue"),
                   ir::add(std::move(queue), ir::constant(1)), Scalar::kInteger);
}

bool is_host_device(const Expr* device) {
  device = device->IgnoreParenImpCasts();
  if (const auto* called = dyn_cast<CallExpr>(device)) {
    const FunctionDecl* callee = called->getDirectCallee();
    return callee && callee->getNameAsString() == "omp_get_initial_device";
  }
  const auto* name = dyn_cast<DeclRefExpr>(device);
  if (!name) return false;
  const auto* variable = dyn_cast<VarDecl>(name->getDecl());
  if (variable && variable->hasInit() && variable->getInit()->IgnoreParenImpCasts() != device)
    return is_host_device(variable->getInit());
  return name->getDecl()->getNameAsString() == "omp_initial_device";
}

std::optional<Node> lower_runtime_call(FunctionBuilder& builder, const Call& call) {
  llvm::StringRef name = call.name;
  if (call.self) return std::nullopt;
  if (name.consume_front("acc_")) return RuntimeCall(builder, call).openacc(name);
  if (name.consume_front("omp_")) return RuntimeCall(builder, call).openmp(name);
  if (!builder.unit.is_library(call.callee)) return std::nullopt;
  if (name.consume_front("ferry_")) return RuntimeCall(builder, call).libferry(name);
  if (name.consume_front("cuda") || name.consume_front("hip"))
    return RuntimeCall(builder, call).vendor(name);
  if (name.starts_with("MPI_")) return RuntimeCall(builder, call).message_passing();
  return std::nullopt;
}

}  // namespace ferry::frontend
