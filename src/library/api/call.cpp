#include "api/call.h"

#include <utility>

#include "api/fortran_root.h"
#include "api/library.h"
#include "device/choice.h"
#include "graph/survey.h"
#include "report/plan.h"
#include "report/verdict.h"
#include "support/error.h"
#include "support/observer.h"

namespace ferry {
namespace {

// The type that the root points at. The macro's argument is a pointer or, in C, perhaps an array.
const Type* object_type(const Type* argument) {
  while (argument && argument->kind == Type::Kind::kArray) {
    if (argument->element->kind != Type::Kind::kArray) return argument->element;
    argument = argument->element;
  }
  const bool is_pointer = argument && argument->kind == Type::Kind::kPointer;
  return is_pointer && !argument->links.empty() ? argument->links[0].target : nullptr;
}

Root find_root(const CRoot& root, Resolver& resolver) {
  const Type* argument = resolver.program().tagged_type(root.type_tag, root.caller);
  if (!argument) {
    throw Error(FERRY_ERROR_DEBUG_INFO,
                "there is no debug information for this call, so the root's type is unknown. "
                "Compile the file with -g (not -g1), and do not strip the program");
  }
  const Type* type = object_type(argument);
  if (!type || type->kind == Type::Kind::kVoid) {
    throw Error(FERRY_ERROR_ARGUMENT,
                "the root's type does not say what it points at. Cast it to a pointer to its data");
  }
  if (root.address == 0) throw Error(FERRY_ERROR_ARGUMENT, "the root is null. Allocate it first");
  const size_t known_size = argument->kind == Type::Kind::kArray ? root.size : 0;
  return resolver.find_root(root.address, *type, known_size);
}

Root find_root(const FortranRoot& root, Resolver& resolver) {
  const Type& type = fortran_root_type(resolver.program(), root.argument);
  return find_fortran_root(resolver, type, root.argument);
}

// Letting go needs no look at the root itself, which may even have been freed.
void release(const CRoot& root, const Resolver& resolver, Roots& roots, bool bring_back) {
  const Type* argument = resolver.program().tagged_type(root.type_tag, root.caller);
  roots.release(resolver, root.address, object_type(argument), bring_back);
}

void release(const FortranRoot& root, const Resolver& resolver, Roots& roots, bool bring_back) {
  const Type& type = fortran_root_type(resolver.program(), root.argument);
  roots.release(resolver, fortran_root_address(root.argument), &type, bring_back);
}

Address address_in_use(const Call& call) {
  if (call.operation == FERRY_COPYIN_ || call.operation == FERRY_CREATE_) return 0;
  const auto* root = std::get_if<FortranRoot>(&call.root);
  return root ? fortran_root_address(root->argument) : std::get<CRoot>(call.root).address;
}

bool is_plan(ferry_operation_ operation) {
  return operation == FERRY_PRINT_PLAN_ || operation == FERRY_DRAW_PLAN_ ||
         operation == FERRY_PRINT_UNFOLLOWED_;
}

void show_plan(const Call& call, const Resolver& resolver, const Root& root) {
  if (!call.stream)
    throw Error(FERRY_ERROR_ARGUMENT, "the stream is null. Check that its file could be opened");
  const Plan plan = make_plan(resolver, root, call.root_text);
  if (call.operation == FERRY_PRINT_PLAN_) print_table(plan, call.stream);
  if (call.operation == FERRY_DRAW_PLAN_) print_picture(plan, call.stream);
  if (call.operation == FERRY_PRINT_UNFOLLOWED_) print_doubts(plan, call.stream);
}

ferry_status act_on_device(const Call& call, const Resolver& resolver, const Root& root,
                           Roots& roots) {
  const Context context{resolver, call.is_strict, call.failure_is_fatal};
  switch (call.operation) {
    case FERRY_COPYIN_:
      roots.copyin(context, root, Roots::Contents::kSent);
      return FERRY_OK;
    case FERRY_CREATE_:
      roots.copyin(context, root, Roots::Contents::kLeftOut);
      return FERRY_OK;
    case FERRY_UPDATE_DEVICE_:
      roots.update_device(context, root, call.members);
      return FERRY_OK;
    case FERRY_UPDATE_HOST_:
      roots.update_host(context, root, call.members);
      return FERRY_OK;
    case FERRY_VERIFY_:
      return print_verdict(resolver, root, call.root_text, roots.compare(root), call.stream)
                 ? FERRY_OK
                 : FERRY_DIFFERENT;
    default:
      throw Error(FERRY_ERROR_ARGUMENT,
                  "this libferry is older than the caller's ferry.h. Install the newer one");
  }
}

// `roots` is null for a call that needs no device.
ferry_status act_on_root(const Call& call, Resolver& resolver, Roots* roots) {
  resolver.program().load_rules();
  const Root root =
      std::visit([&](const auto& given) { return find_root(given, resolver); }, call.root);
  try {
    if (roots) return act_on_device(call, resolver, root, *roots);
    show_plan(call, resolver, root);
    return FERRY_OK;
  } catch (const Error& error) {
    const bool has_culprit = error.culprit().slot != 0 || error.culprit().block != 0;
    const auto path =
        has_culprit ? find_path(resolver, root, call.root_text, error.culprit()) : std::nullopt;
    if (!path) throw;
    throw Error(error.status(), *path + ": " + error.what());
  }
}

Outcome act(const Call& call, std::optional<int> device) {
  Library& library = Library::instance();
  const auto lock = library.lock();
  library.catch_up();
  const std::vector<Frame> frames = current_frames();
  Resolver resolver(library.program(), library.named_blocks(), frames);
  if (!device) return {act_on_root(call, resolver, nullptr)};

  DeviceState& state = library.device(*call.runtime, *device);
  const ObservedCall observed(call.queue ? &*call.queue : nullptr);
  state.device.begin_call(*call.runtime, call.queue);
  state.roots.forget(std::exchange(state.gone, {}), resolver, address_in_use(call));
  ferry_status status = FERRY_OK;
  if (call.operation == FERRY_COPYOUT_ || call.operation == FERRY_DELETE_) {
    const bool bring_back = call.operation == FERRY_COPYOUT_;
    std::visit([&](const auto& root) { release(root, resolver, state.roots, bring_back); },
               call.root);
  } else {
    status = act_on_root(call, resolver, &state.roots);
  }
  return {status, state.device.traffic().sent, state.device.traffic().received};
}

}  // namespace

Outcome perform(const Call& call) {
  if (is_plan(call.operation)) return act(call, std::nullopt);
  Library::instance().require_own_device();
  const DeviceChoice choice(call.runtime, call.device);
  const std::optional<int> device = choice.number();
  return device ? act(call, device) : Outcome{};
}

void add_block(Range block) {
  Library& library = Library::instance();
  const auto lock = library.lock();
  library.catch_up();
  library.add_block(block);
}

void remove_block(Address start) {
  Library& library = Library::instance();
  const auto lock = library.lock();
  library.catch_up();
  library.remove_block(start);
}

void set_policy(FortranRoot root, const std::string& members, const std::string& word) {
  const auto* known = std::ranges::find(kPolicyWords, word, &PolicyWord::word);
  if (known == kPolicyWords.end()) {
    throw Error(FERRY_ERROR_ARGUMENT,
                "'" + word + "' is no policy. Use skip, create, copyin or copyout");
  }
  Library& library = Library::instance();
  const auto lock = library.lock();
  library.catch_up();
  Program& program = library.program();
  const Type& type = fortran_root_type(program, root.argument);
  const std::vector<std::string> names = split_list(members, ',');
  for (const std::string& name : names) {
    if (std::ranges::find(type.members, name, &Member::name) != type.members.end()) continue;
    throw Error(FERRY_ERROR_ARGUMENT,
                "the type '" + title(type) + "' itself declares no component '" + name +
                    "'. A policy holds for a whole type, so give an object of the type that does");
  }
  for (const std::string& name : names) program.set_policy(type, name, known->policy);
}

std::string source_line(Address code) {
  Library& library = Library::instance();
  const auto lock = library.lock();
  return library.source_line(code).value_or("ferry");
}

}  // namespace ferry
