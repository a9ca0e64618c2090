// Calls to the OpenACC and OpenMP runtimes, to libferry and to other libraries whose effect is known.
#include <llvm/ADT/StringExtras.h>

#include "checker/frontend/flang/clause_items.h"
#include "checker/frontend/flang/directives.h"
#include "checker/frontend/flang/libraries.h"
#include "checker/frontend/models/openacc.h"
#include "checker/frontend/models/runtime_routine.h"
#include "checker/frontend/mpi.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Action;
using ir::Node;
using ir::Op;
using llvm::StringRef;

bool is_c_pointer(const Tree& expression) {
  return expression.type.category == Category::kAddress && expression.rank == 0;
}

class RuntimeCall : public RuntimeRoutine {
 public:
  RuntimeCall(FunctionBuilder& builder, const Call& call)
      : RuntimeRoutine(builder.unit.unit.model, call.span, call.arguments.size(),
                       scalar_of(call.type)),
        builder_(builder),
        call_(call) {}

  std::optional<Node> libferry(StringRef name) {
    if (name == "policy") note_policy();
    name.consume_back("_elements");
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
    Node rest = call_without_arguments();
    for (const auto& [index, given] : llvm::enumerate(call_.arguments)) {
      if (llvm::is_contained(accesses->buffers, index)) continue;
      // Counts, ranks and tags come before the handle or status that the call gives back.
      const bool is_answer = index + 2 >= count_ || given.value->rank > 0;
      rest.operands.push_back(is_answer ? builder_.pass_to_library(*given.value, nullptr)
                                        : number(index));
    }
    return rest;
  }

  std::optional<Node> file_access(const FileTransfer& transfer) {
    const Tree* array = call_.argument(transfer.position.value_or(count_ - 1), transfer.keyword);
    if (!array || (!as_designator(*array) && !is_c_pointer(*array))) return std::nullopt;
    Node rest = call_without_arguments();
    for (const Argument& given : call_.arguments) {
      if (given.value != array)
        rest.operands.push_back(builder_.pass_to_library(*given.value, nullptr));
    }
    if (is_c_pointer(*array)) {
      touch_some(transfer, builder_.let(builder_.value(*array)), builder_.source.span(*array));
    } else {
      touch_array(transfer, builder_.data_of(*array));
    }
    return run(std::move(rest).yielding(ir::Scalar::kInteger));
  }

  // A stream may be one of OpenACC's queues.
  Node synchronize() { return wait("wait_all", false); }

 private:
  Node call_without_arguments() {
    return ir::make(Op::kCall,
                    ir::make(Op::kFunction).valued(builder_.unit.function_id(*call_.callee)))
        .at(span_);
  }

  void touch_array(const FileTransfer& transfer, const Place& data) {
    const bool picks =
        !transfer.is_netcdf90 || call_.argument(4, "count") || call_.argument(6, "map");
    if (!picks && !data.axes.empty())
      return builder_.touch(data, transfer.fills_array ? Op::kWrite : Op::kRead);
    // Further arguments choose some of the elements, and one element may be the first of many.
    touch_some(transfer, data.address, data.span);
    if (transfer.fills_array && transfer.is_netcdf90)
      builder_.emit(ir::make(Op::kWrite, data.address, data.element_size).at(data.span));
  }

  // Input with no element that is sure is like a message: suspect if nothing at all is sent.
  void touch_some(const FileTransfer& transfer, const Node& address, const ir::Span& span) {
    builder_.emit(ir::make(transfer.fills_array ? Op::kWrite : Op::kRead, address, ir::unknown())
                      .with(ir::kPerhaps, transfer.fills_array)
                      .with(ir::kEitherSide, transfer.fills_array && !transfer.is_netcdf90)
                      .at(span));
  }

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

  Node number(std::size_t index) override { return builder_.let(builder_.value(argument(index))); }

  // Either a C pointer, or the data itself.
  Node address(std::size_t index) override {
    const Tree& given = argument(index);
    return builder_.let(is_c_pointer(given) ? builder_.value(given)
                                            : builder_.data_of(given).address);
  }

  bool names_host(std::size_t index) const override { return is_host_device(argument(index)); }
  Node run(Node code) override { return builder_.let(std::move(code)); }

  Node add_directive(ir::Directive directive, Node body) override {
    return builder_.add_directive(std::move(directive), std::move(body));
  }

  Node set_default_queue(Node queue) override {
    return openacc::set_default_queue(builder_.unit, std::move(queue));
  }

  std::optional<Node> is_present() override {
    const Place data = builder_.data_of(argument(0));
    return run(
        ir::make(Op::kIsPresent, data.address, count_ > 1 ? number(1) : bytes_spanned(data)));
  }

  void note_policy() {
    ir::Unit& unit = builder_.unit.unit;
    const auto literal = [&](std::size_t index) {
      const Tree* text = index < count_ ? argument(index).find("String") : nullptr;
      return text ? StringRef(text->text).lower() : "";
    };
    const std::string members = literal(1);
    const std::optional<ir::Policy::Kind> kind = ir::policy_named(literal(2));
    if (!kind || members.empty() || members.find('%') != std::string::npos) {
      unit.has_unread_policies = true;
      return;
    }
    for (const StringRef member : llvm::split(members, ','))
      unit.policies.push_back({builder_.types.id_of(argument(0).type), member.trim().str(), *kind});
  }

  void map_graph(const Meaning& meaning, const Tree& root) {
    const Place data = builder_.data_of(root);
    ir::Item item = item_for(meaning, call_.name_span);
    item.shape = ir::Shape::kGraph;
    item.keeps_attached = true;
    item.must_be_present = false;  // an update maps the blocks that are new to the graph
    item.address = data.address;
    item.name = builder_.source.text(data.span, data.symbol->name);
    item.type = builder_.types.id_of(data.type);
    const Tree* members = by_name("members");
    if (const Tree* list = members ? members->find("String") : nullptr) {
      std::string paths = StringRef(list->text).lower();
      std::ranges::replace(paths, '%', '.');
      for (const StringRef path : llvm::split(paths, ','))
        item.members.push_back(path.trim().str());
    }
    if (item.members.empty() && (by_name("first") || by_name("indices"))) item.members = {"(i)"};
    ir::Directive directive = directive_for(meaning.construct);
    directive.items.push_back(std::move(item));
    if (const Tree* queue = by_name("queue")) {
      directive.asynchronous = true;
      directive.queues.push_back(builder_.value(*queue));
    }
    directive.awaits_all = meaning.to_host && !directive.asynchronous;
    builder_.emit(builder_.add_directive(std::move(directive)));
  }

  // The data is an array or a section, or else where it starts and its length in bytes.
  std::optional<Node> data_call(const Meaning& meaning, bool finalizes,
                                bool is_asynchronous) override {
    if (!as_designator(argument(0))) return std::nullopt;
    ir::Directive directive = directive_for(meaning.construct);
    const Place data = builder_.data_of(argument(0));
    directive.items = data_items(builder_, data, item_for(meaning, call_.name_span));
    ir::Item& item = directive.items.front();
    item.finalize = finalizes;
    if (meaning.action != Action::kAttach) item.holder = {};
    item.subscript = {data.span.file, data.name.end, data.span.end, data.span.in_macro};
    if (count_ > (is_asynchronous ? 2 : 1)) {
      item.shape = ir::Shape::kSection;
      item.address = address(0);
      item.bytes = number(1);
      item.pointee = {};
      // A fix puts a section in the place of the length.
      item.subscript.end = builder_.source.span(argument(1)).end;
      item.subscript.in_macro |= !call_.arguments[1].keyword.empty();
    }
    directive.asynchronous = is_asynchronous;
    if (is_asynchronous) directive.queues.push_back(builder_.value(*call_.arguments.back().value));
    builder_.emit(builder_.add_directive(std::move(directive)));
    return ir::unknown();
  }

  FunctionBuilder& builder_;
  const Call& call_;
};

// Puts the keyword arguments that describe a buffer where MPI's table has them.
Call with_buffers_in_place(Call call) {
  std::vector<Argument>& arguments = call.arguments;
  for (std::size_t position = 0; position < arguments.size(); ++position) {
    const auto wanted = llvm::find_if(arguments, [&](const Argument& given) {
      return !given.keyword.empty() && mpi::position_of(call.name, given.keyword) == position;
    });
    if (wanted != arguments.end()) std::swap(*wanted, arguments[position]);
  }
  return call;
}

}  // namespace

bool is_host_device(const Tree& device) {
  const Symbol* name = root_of(device);
  return name && (name->name == "omp_get_initial_device" || name->name == "omp_initial_device");
}

std::optional<Node> lower_runtime_call(FunctionBuilder& builder, const Call& call) {
  StringRef name = call.name;
  if (name.consume_front("acc_")) return RuntimeCall(builder, call).openacc(name);
  if (name.consume_front("omp_")) return RuntimeCall(builder, call).openmp(name);
  if (name.consume_front("ferry_")) return RuntimeCall(builder, call).libferry(name);
  if (name.starts_with("mpi_"))
    return RuntimeCall(builder, with_buffers_in_place(call)).message_passing();
  if (name.starts_with("cuda") && name.ends_with("synchronize"))
    return RuntimeCall(builder, call).synchronize();
  if (const auto transfer = file_transfer(name))
    return RuntimeCall(builder, call).file_access(*transfer);
  return std::nullopt;
}

}  // namespace ferry::frontend::fortran
