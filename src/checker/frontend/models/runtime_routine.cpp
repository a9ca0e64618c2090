#include "checker/frontend/models/runtime_routine.h"

#include <llvm/ADT/StringSwitch.h>

namespace ferry::frontend {

using ir::Action;
using ir::Construct;
using ir::Node;
using ir::Op;
using llvm::StringRef;

namespace {

constexpr std::int64_t kHostDeviceType = 2;  // acc_device_host, in the stand-ins

Node copy_node(Node to, Node from, Node bytes, const ir::Span& span) {
  return ir::make(Op::kCopy, std::move(to), std::move(from), std::move(bytes))
      .with(ir::kEitherSide)
      .at(span);
}

}  // namespace

std::optional<Meaning> data_routine(StringRef name) {
  return llvm::StringSwitch<std::optional<Meaning>>(name)
      .Cases({"copyin", "pcopyin", "present_or_copyin"},
             Meaning{Construct::kEnter, Action::kMap, true})
      .Cases({"create", "pcreate", "present_or_create"}, Meaning{Construct::kEnter})
      .Case("copyout", Meaning{Construct::kExit, Action::kMap, false, true})
      .Case("delete", Meaning{Construct::kExit})
      .Case("update_device", Meaning{Construct::kUpdate, Action::kUpdate, true})
      .Cases({"update_self", "update_host"},
             Meaning{Construct::kUpdate, Action::kUpdate, false, true})
      .Case("attach", Meaning{Construct::kEnter, Action::kAttach})
      .Case("detach", Meaning{Construct::kExit, Action::kAttach})
      .Default(std::nullopt);
}

std::optional<Node> RuntimeRoutine::openacc(StringRef name) {
  if (count_ == 1 && name == "set_default_async")
    return run_for_effect(set_default_queue(number(0)));
  const bool is_asynchronous = count_ > 0 && name.consume_back("_async");
  if (name.starts_with("wait") || name.starts_with("async_")) return wait(name, is_asynchronous);
  const bool finalizes = name.consume_back("_finalize");
  if (const std::optional<Meaning> meaning = data_routine(name); meaning && count_ > 0)
    return data_call(*meaning, finalizes, is_asynchronous);
  if (std::optional<Node> code = manage_device(name)) return code;
  if (count_ == 1 && name == "malloc") return allocate();
  if (count_ == 1 && name == "free") return release();
  if (count_ == 1 && name == "deviceptr")
    return run(ir::make(Op::kDeviceAddress, address(0)).at(span_));
  if (count_ == 1 && name == "hostptr") return run(ir::make(Op::kHostAddress, address(0)));
  if (count_ >= 1 && name == "is_present") return is_present();
  if (count_ == 3 && name == "map_data") {
    // The data is followed while nothing uses it but kernels. Its other address is not.
    Node supplied = ir::make(Op::kEscape, address(0), number(2)).with(ir::kDeviceMemory).at(span_);
    return run_for_effect(ir::then(std::move(supplied), ir::make(Op::kEscape, address(1))));
  }
  if (name == "map_data" || name == "unmap_data" || name == "memcpy_d2d") return give_up();
  if (count_ >= 3 && name.starts_with("memcpy")) return copy_bytes(name, is_asynchronous);
  return std::nullopt;
}

// The type of device is the last argument of each.
std::optional<Node> RuntimeRoutine::manage_device(StringRef name) {
  const bool selects = name == "set_device_type" || name == "set_device_num";
  if (count_ == 0 || (!selects && !name.starts_with("shutdown"))) return std::nullopt;
  ir::Directive directive = directive_for(Construct::kWait);
  Node is_host = ir::make(Op::kEqual, number(count_ - 1), ir::constant(kHostDeviceType));
  if (selects) {
    if (count_ == 2) directive.device = number(0);
    directive.selects_host = std::move(is_host);
  } else {
    directive.condition = ir::make(Op::kNot, ir::make(Op::kSurely, std::move(is_host)));
    directive.shuts_down = directive.awaits_all = true;
  }
  return run_for_effect(add_directive(std::move(directive), {}));
}

// A region that maps nothing puts the copy on its queue.
Node RuntimeRoutine::copy_bytes(StringRef name, bool is_asynchronous) {
  Node copy = copy_node(address(0), address(1), number(2), span_)
                  .with(ir::kFromHost, name == "memcpy_to_device")
                  .with(ir::kToHost, name == "memcpy_from_device")
                  .with(ir::kNonblocking);
  ir::Directive directive = directive_for(Construct::kRegion);
  directive.asynchronous = is_asynchronous;
  if (is_asynchronous) directive.queues.push_back(number(count_ - 1));
  return run_for_effect(add_directive(std::move(directive), std::move(copy)));
}

std::optional<Node> RuntimeRoutine::openmp(StringRef name) {
  if (count_ == 1 && name == "set_default_device") return select_device();
  if (name == "is_initial_device") return ir::make(Op::kNot, ir::make(Op::kOnDevice));
  if (count_ == 2 && name == "target_alloc")
    return names_host(1) ? run(ir::make(Op::kAllocate, number(0)).at(span_)) : allocate();
  if (count_ == 2 && name == "target_free") return release();
  if (count_ == 2 && name == "target_is_present" && !names_host(1))
    return run(ir::make(Op::kIsPresent, address(0), ir::constant(1)));
  if (count_ == 2 && name == "get_mapped_ptr")
    return names_host(1) ? address(0) : run(ir::make(Op::kDeviceAddress, address(0)).at(span_));
  if (count_ >= 7 && (name == "target_memcpy" || name == "target_memcpy_async"))
    return copy(ir::add(address(0), number(3)), ir::add(address(1), number(4)), number(2));
  if (name.starts_with("target_")) return give_up();
  return std::nullopt;
}

ir::Directive RuntimeRoutine::directive_for(Construct construct) const {
  return {.construct = construct, .model = model_, .is_call = true, .span = span_, .extent = span_};
}

ir::Item RuntimeRoutine::item_for(const Meaning& meaning, const ir::Span& routine_name) const {
  return {.action = meaning.action,
          .to_device = meaning.to_device,
          .to_host = meaning.to_host,
          .must_be_present = meaning.action == Action::kUpdate,
          .span = span_,
          .clause = span_,
          .keyword = routine_name};
}

Node RuntimeRoutine::run_for_effect(Node code) {
  return run(ir::then(std::move(code), ir::unknown(yields_)));
}

Node RuntimeRoutine::allocate() {
  return run(ir::make(Op::kAllocate, number(0)).with(ir::kDeviceMemory).at(span_));
}

Node RuntimeRoutine::release() {
  return run_for_effect(ir::make(Op::kFree, address(0)).with(ir::kDeviceMemory).at(span_));
}

Node RuntimeRoutine::copy(Node to, Node from, Node bytes) {
  return run_for_effect(copy_node(std::move(to), std::move(from), std::move(bytes), span_));
}

Node RuntimeRoutine::select_device() {
  ir::Directive directive = directive_for(Construct::kWait);
  directive.selects_host = ir::constant(names_host(0) ? 1 : 0);
  if (!names_host(0)) directive.device = number(0);
  return run_for_effect(add_directive(std::move(directive), {}));
}

// Testing a queue counts as waiting for it: a program that tests goes on to wait.
Node RuntimeRoutine::wait(StringRef name, bool is_asynchronous) {
  ir::Directive directive = directive_for(Construct::kWait);
  directive.awaits_all = name.contains("_all") || name.contains("_any") || count_ == 0;
  if (!directive.awaits_all) directive.awaited.push_back(number(0));
  directive.asynchronous = is_asynchronous;
  if (is_asynchronous)
    directive.queues.push_back(number(directive.awaits_all || count_ < 2 ? 0 : 1));
  return run_for_effect(add_directive(std::move(directive), {}));
}

Node RuntimeRoutine::give_up() {
  std::vector<Node> escapes;
  escapes.reserve(count_);
  for (std::size_t index = 0; index < count_; ++index)
    escapes.push_back(ir::make(Op::kEscape, address(index)));
  return run_for_effect(ir::sequence(std::move(escapes)));
}

}  // namespace ferry::frontend
