// Calls to the OpenACC and OpenMP runtimes and to libferry. Most become the directive that does
// the same.
#include <llvm/ADT/StringExtras.h>

#include "checker/frontend/flang/clause_items.h"
#include "checker/frontend/flang/directives.h"
#include "checker/frontend/mpi.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Action;
using ir::Construct;
using ir::Node;
using ir::Op;
using llvm::StringRef;

class RuntimeCall {
 public:
  RuntimeCall(FunctionBuilder& builder, const Call& call)
      : builder_(builder), call_(call), count_(call.arguments.size()) {}

  std::optional<Node> openacc(StringRef name) {
    if (name == "set_default_async" && count_ == 1) return set_default_queue(builder_, number(0));
    if (name == "get_default_async") return std::nullopt;
    const bool is_asynchronous = count_ > 0 && name.consume_back("_async");
    if (name.starts_with("wait") || name.starts_with("async_")) return wait(name, is_asynchronous);
    const bool finalizes = name.consume_back("_finalize");
    if (const std::optional<Meaning> meaning = data_routine(name); meaning && count_ > 0)
      return data_call(*meaning, finalizes, is_asynchronous);
    if (count_ == 2 && name == "set_device_num") return select_device();
    if (count_ == 1 && name == "malloc") return allocate();
    if (count_ == 1 && name == "free") return release();
    if (count_ == 1 && name == "deviceptr") return result(ir::make(Op::kDeviceAddress, address(0)));
    if (count_ == 1 && name == "hostptr") return result(ir::make(Op::kHostAddress, address(0)));
    if (count_ >= 1 && name == "is_present") {
      const Place data = builder_.data_of(argument(0));
      return result(
          ir::make(Op::kIsPresent, data.address, count_ > 1 ? number(1) : bytes_spanned(data)));
    }
    if (count_ >= 3 && name.starts_with("memcpy") && name != "memcpy_d2d")
      return copy(address(0), address(1), number(2));
    if (name == "map_data" || name == "unmap_data" || name == "memcpy_d2d") return give_up();
    return std::nullopt;
  }

  std::optional<Node> openmp(StringRef name) {
    if (count_ == 1 && name == "set_default_device") return select_device();
    if (name == "is_initial_device") return ir::make(Op::kNot, ir::make(Op::kOnDevice));
    const bool names_host = count_ == 2 && is_host_device(argument(1));
    if (count_ == 2 && name == "target_alloc")
      return names_host ? result(ir::make(Op::kAllocate, number(0))) : allocate();
    if (count_ == 2 && name == "target_free") return release();
    if (count_ == 2 && name == "target_is_present" && !names_host)
      return result(ir::make(Op::kIsPresent, address(0), ir::constant(1)));
    if (count_ == 2 && name == "get_mapped_ptr")
      return names_host ? address(0) : result(ir::make(Op::kDeviceAddress, address(0)));
    if (count_ >= 7 && (name == "target_memcpy" || name == "target_memcpy_async"))
      return copy(ir::add(address(0), number(3)), ir::add(address(1), number(4)), number(2));
    if (name.starts_with("target_")) return give_up();
    return std::nullopt;
  }

  std::optional<Node> libferry(StringRef name) {
    if (name == "policy") builder_.unit.unit.has_policies = true;
    const std::optional<Meaning> meaning = data_routine(name);
    const Tree* root = call_.argument(0, "root");
    if (meaning && root && as_designator(*root)) map_graph(*meaning, *root);
    for (const char* answer : {"stat", "errmsg", "differs"}) {
      if (const Tree* variable = by_name(answer))
        builder_.touch(builder_.data_of(*variable), Op::kWrite);
    }
    return ir::unknown();
  }

  std::optional<Node> message_passing() {
    if (llvm::any_of(call_.arguments, [](const Argument& given) { return !given.keyword.empty(); }))
      return std::nullopt;
    const auto buffer = [&](std::size_t index) {
      const Place data = builder_.data_of(argument(index));
      // A section with gaps goes through a copy, so the count says nothing of its bytes.
      if (data.spacing <= Place::Spacing::kRun)
        return ir::then(builder_.let(data.address)).at(data.span);
      builder_.emit(ir::make(Op::kWrite, data.address, ir::unknown()).with(ir::kPerhaps));
      return ir::unknown(ir::Scalar::kAddress);
    };
    const auto integer = [&](std::size_t index) { return number(index); };
    const auto name = [&](std::size_t index) {
      const Symbol* constant = root_of(argument(index));
      return constant ? constant->name : "";
    };
    std::optional<mpi::Accesses> accesses =
        mpi::buffer_accesses(call_.name, {count_, buffer, integer, name});
    if (!accesses) return std::nullopt;
    builder_.emit(std::move(accesses->code));
    Node rest = ir::make(Op::kCall,
                         ir::make(Op::kFunction).valued(builder_.unit.function_id(*call_.callee)));
    for (const auto& [index, given] : llvm::enumerate(call_.arguments)) {
      if (llvm::is_contained(accesses->buffers, index)) continue;
      // Counts, ranks and tags come before the handle or status that the call gives back.
      const bool is_answer = index + 2 >= count_ || given.value->rank > 0;
      rest.operands.push_back(is_answer ? builder_.pass_to_library(*given.value, nullptr)
                                        : number(index));
    }
    return std::move(rest).at(call_.span);
  }

 private:
  const Tree& argument(std::size_t index) const {
    const auto& dummies = call_.callee->members;
    const Tree* found = call_.argument(index, index < dummies.size() ? dummies[index]->name : "");
    return found ? *found : *call_.arguments[index].value;
  }

  const Tree* by_name(std::string_view dummy) const {
    const auto& dummies = call_.callee->members;
    const auto found = std::ranges::find(dummies, dummy, &Symbol::name);
    return found == dummies.end() ? nullptr : call_.argument(found - dummies.begin(), dummy);
  }

  Node number(std::size_t index) { return builder_.let(builder_.value(argument(index))); }

  // Either a C pointer, or the data itself.
  Node address(std::size_t index) {
    const Tree& given = argument(index);
    const bool is_pointer = given.type.category == Category::kAddress && given.rank == 0;
    return builder_.let(is_pointer ? builder_.value(given) : builder_.data_of(given).address);
  }

  Node result(Node value) { return builder_.let(std::move(value).at(call_.span)); }
  Node allocate() { return result(ir::make(Op::kAllocate, number(0)).with(ir::kDeviceMemory)); }
  Node release() { return ir::make(Op::kFree, address(0)).with(ir::kDeviceMemory).at(call_.span); }

  Node copy(Node to, Node from, Node bytes) {
    builder_.emit(ir::make(Op::kCopy, std::move(to), std::move(from), std::move(bytes))
                      .with(ir::kEitherSide)
                      .at(call_.span));
    return ir::unknown();
  }

  Node run(ir::Directive directive) {
    builder_.emit(builder_.add_directive(std::move(directive)));
    return ir::unknown();
  }

  Node select_device() {
    ir::Directive directive = directive_for(Construct::kWait);
    directive.device = number(0);
    return run(std::move(directive));
  }

  Node give_up() {
    for (std::size_t index = 0; index < count_; ++index)
      builder_.emit(ir::make(Op::kEscape, address(index)));
    return ir::unknown(scalar_of(call_.type));
  }

  ir::Directive directive_for(Construct construct) const {
    return {.construct = construct,
            .model = builder_.unit.unit.model,
            .is_call = true,
            .span = call_.span,
            .extent = call_.span};
  }

  ir::Item item_for(const Meaning& meaning) const {
    return {.action = meaning.action,
            .to_device = meaning.to_device,
            .to_host = meaning.to_host,
            .must_be_present = meaning.action == Action::kUpdate,
            .span = call_.span,
            .clause = call_.span,
            .keyword = call_.name_span};
  }

  void map_graph(const Meaning& meaning, const Tree& root) {
    const Place data = builder_.data_of(root);
    ir::Item item = item_for(meaning);
    item.shape = ir::Shape::kGraph;
    item.keeps_attached = true;
    item.address = data.address;
    item.name = builder_.source.text(data.span, data.symbol->name);
    item.type = builder_.types.id_of(data.type);
    const Tree* members = by_name("members");
    if (const Tree* list = members ? members->find("String") : nullptr) {
      for (const StringRef member : llvm::split(list->text, ','))
        item.members.push_back(member.trim().str());
    }
    ir::Directive directive = directive_for(meaning.construct);
    directive.items.push_back(std::move(item));
    if (const Tree* queue = by_name("queue")) {
      directive.asynchronous = true;
      directive.queues.push_back(builder_.value(*queue));
    }
    run(std::move(directive));
  }

  // The data is an array or a section, or else where it starts and its length in bytes.
  std::optional<Node> data_call(const Meaning& meaning, bool finalizes, bool is_asynchronous) {
    if (!as_designator(argument(0))) return std::nullopt;
    ir::Directive directive = directive_for(meaning.construct);
    directive.items = data_items(builder_, builder_.data_of(argument(0)), item_for(meaning));
    ir::Item& item = directive.items.front();
    item.finalize = finalizes;
    if (meaning.action != Action::kAttach) item.holder = {};
    if (count_ > (is_asynchronous ? 2 : 1)) {
      item.shape = ir::Shape::kSection;
      item.address = address(0);
      item.bytes = number(1);
      item.pointee = {};
      item.subscript = {};
    }
    directive.asynchronous = is_asynchronous;
    if (is_asynchronous) directive.queues.push_back(builder_.value(*call_.arguments.back().value));
    return run(std::move(directive));
  }

  // Testing a queue counts as waiting for it: a program that tests goes on to wait.
  Node wait(StringRef name, bool is_asynchronous) {
    ir::Directive directive = directive_for(Construct::kWait);
    directive.awaits_all = name.contains("_all") || name.contains("_any") || count_ == 0;
    if (!directive.awaits_all) directive.awaited.push_back(number(0));
    directive.asynchronous = is_asynchronous;
    if (is_asynchronous)
      directive.queues.push_back(number(directive.awaits_all || count_ < 2 ? 0 : 1));
    return run(std::move(directive));
  }

  FunctionBuilder& builder_;
  const Call& call_;
  std::size_t count_;
};

}  // namespace

// The variable holds one more than the queue's number, so that it starts as acc_async_noval.
Node default_queue(FunctionBuilder& builder) {
  return ir::subtract(
      ir::load(builder.unit.runtime_variable("default queue"), ir::Scalar::kInteger),
      ir::constant(1));
}

Node set_default_queue(FunctionBuilder& builder, Node queue) {
  return ir::store(builder.unit.runtime_variable("default queue"),
                   ir::add(std::move(queue), ir::constant(1)), ir::Scalar::kInteger);
}

bool is_host_device(const Tree& device) {
  const Symbol* name = root_of(device);
  return name && (name->name == "omp_get_initial_device" || name->name == "omp_initial_device");
}

std::optional<Node> lower_runtime_call(FunctionBuilder& builder, const Call& call) {
  StringRef name = call.name;
  if (name.consume_front("acc_")) return RuntimeCall(builder, call).openacc(name);
  if (name.consume_front("omp_")) return RuntimeCall(builder, call).openmp(name);
  if (name.consume_front("ferry_")) return RuntimeCall(builder, call).libferry(name);
  if (name.starts_with("mpi_")) return RuntimeCall(builder, call).message_passing();
  return std::nullopt;
}

}  // namespace ferry::frontend::fortran
