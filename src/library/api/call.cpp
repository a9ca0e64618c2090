#include "api/call.h"

#include <memory>
#include <utility>

#include "api/fortran_root.h"
#include "api/library.h"
#include "api/put_off.h"
#include "api/runtimes.h"
#include "device/choice.h"
#include "graph/member_path.h"
#include "graph/survey.h"
#include "report/plan.h"
#include "report/verdict.h"
#include "support/error.h"
#include "support/observer.h"
#include "support/workers.h"
#include "transfer/borrowed.h"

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

Address address_of_root(const Call& call) {
  const auto* root = std::get_if<FortranRoot>(&call.root);
  return root ? fortran_root_address(root->argument) : std::get<CRoot>(call.root).address;
}

bool maps_root(const Call& call) {
  return call.operation == FERRY_COPYIN_ || call.operation == FERRY_CREATE_;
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

// One pointer cannot lead the host to its data and the device to a copy.
void report_stranded(const Call& call, const Resolver& resolver, const Root& root, Roots& roots) {
  const Address slot = roots.stranded_slot(root);
  if (slot == 0) return;
  const std::string cause =
      "it lies in managed memory, and leads to memory that is not, so a kernel cannot follow it. "
      "Take its target from the heap too, or give it the policy skip";
  if (call.is_strict) {
    roots.release(resolver, root.address, root.type(), false);
    throw Error(FERRY_ERROR_UNFOLLOWED, cause, {.slot = slot});
  }
  const std::string path =
      find_path(resolver, root, call.root_text, {.slot = slot}).value_or(call.root_text);
  std::fprintf(stderr, "ferry: not followed: %s: %s\n", path.c_str(), cause.c_str());
}

ferry_status act_on_device(const Call& call, const Resolver& resolver, const Root& root,
                           Roots& roots) {
  const Context context{resolver, call.is_strict, call.failure_is_fatal};
  switch (call.operation) {
    case FERRY_COPYIN_:
    case FERRY_CREATE_:
      roots.copyin(
          context, root,
          call.operation == FERRY_COPYIN_ ? Roots::Contents::kSent : Roots::Contents::kLeftOut);
      report_stranded(call, resolver, root, roots);
      return FERRY_OK;
    case FERRY_UPDATE_DEVICE_:
      roots.update_device(context, root, call.wanted);
      return FERRY_OK;
    case FERRY_UPDATE_HOST_:
      roots.update_host(resolver, roots.plan_receipt(resolver, root, call.wanted));
      return FERRY_OK;
    default:  // FERRY_VERIFY_
      return print_verdict(resolver, root, call.root_text, roots.compare(root), call.stream)
                 ? FERRY_OK
                 : FERRY_DIFFERENT;
  }
}

Root find_root(const Call& call, Resolver& resolver) {
  resolver.program().load_rules();
  return std::visit([&](const auto& given) { return find_root(given, resolver); }, call.root);
}

// Puts the path to the culprit before the message of a failure.
template <typename Action>
auto naming_culprit(const Resolver& resolver, const Root& root, const char* root_text,
                    const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    const bool has_culprit = error.culprit().slot != 0 || error.culprit().block != 0;
    const auto path =
        has_culprit ? find_path(resolver, root, root_text, error.culprit()) : std::nullopt;
    if (!path) throw;
    throw Error(error.status(), *path + ": " + error.what());
  }
}

Outcome show_plan(const Call& call) {
  Library& library = Library::instance();
  const auto lock = library.lock();
  library.catch_up();
  const std::vector<Frame> frames = library.program_frames();
  Resolver resolver = library.resolver(frames, nullptr);
  const Root root = find_root(call, resolver);
  naming_culprit(resolver, root, call.root_text, [&] { show_plan(call, resolver, root); });
  return {};
}

// An array in managed memory needs nothing, and its length is unknown.
bool is_shared_array(const Call& call, const Resolver& resolver, Device& device) {
  const auto* root = std::get_if<CRoot>(&call.root);
  if (!root || root->address == 0 || !heap::find(root->address).empty()) return false;
  const Type* type = object_type(resolver.program().tagged_type(root->type_tag, root->caller));
  return type && type->kind != Type::Kind::kRecord &&
         is_shared(root->address, device.device_address(root->address));
}

// The block of `malloc(0)` counts as one byte everywhere but in the shadow.
bool is_empty_array(const Call& call) {
  if (const auto* root = std::get_if<FortranRoot>(&call.root))
    return is_empty_fortran_array(root->argument);
  const Range block = heap::find(address_of_root(call));
  return block.size() == 1 && (heap::byte_of(block.start) & ~heap::kWatched) == 1;
}

// Where a call acts.
struct Venue {
  const ferry_runtime_* runtime;
  int device;
  std::optional<int> queue;
  Range in_use;  // as for Roots::forget
  bool may_put_off;
};

Outcome act_at(const Venue& venue, const std::function<Outcome(Resolver&, DeviceState&)>& action) {
  const ObservedCall observed(venue.queue ? &*venue.queue : nullptr, venue.may_put_off);
  Library& library = Library::instance();
  const auto lock = library.lock();
  library.catch_up();
  const workers::Shift shift;
  DeviceState& state = library.device(*venue.runtime, venue.device);
  const std::vector<Frame> frames = library.program_frames();
  Resolver resolver = library.resolver(frames, &state);
  state.device.begin_call(*venue.runtime, venue.queue);
  state.roots.forget(std::exchange(state.gone, {}), resolver, venue.in_use);
  state.roots.release_rootless();

  Outcome outcome = action(resolver, state);
  outcome.bytes_sent = state.device.traffic().sent;
  outcome.bytes_received = state.device.traffic().received;
  observed.report_traffic(outcome.bytes_sent, outcome.bytes_received);
  return outcome;
}

// The members are found now, so that the host is free to change the pointers on their paths.
Outcome put_off_update(Receipt receipt, const char* root_text, Venue venue) {
  venue.in_use = kEverywhere;
  const auto planned = std::make_shared<Receipt>(std::move(receipt));
  const auto bring_back = [planned, root_text](Resolver& resolver, DeviceState& state) {
    if (!state.roots.renew(*planned)) return Outcome{};
    const Root root = planned->root;
    naming_culprit(resolver, root, root_text,
                   [&] { state.roots.update_host(resolver, std::move(*planned)); });
    return Outcome{};
  };
  return {.rest = {{venue.device, *venue.queue, [=] { return act_at(venue, bring_back); }}}};
}

bool may_put_off(const Call& call, const ferry_runtime_& runtime) {
  constexpr int kSynchronous = -2;
  return call.operation == FERRY_UPDATE_HOST_ && call.queue && *call.queue != kSynchronous &&
         call.may_be_put_off && runtime.wait && runtime.try_map;
}

// The sanitizer does all queued work at once, and follows its order by other means.
bool puts_off(const Call& call, const ferry_runtime_& runtime) {
  return may_put_off(call, runtime) && put_off::is_possible() && !is_observed();
}

Outcome act(const Call& call, const ferry_runtime_& runtime, int device) {
  const Address address = maps_root(call) ? 0 : address_of_root(call);
  const Venue venue{
      &runtime, device, call.queue, {address, address + 1}, may_put_off(call, runtime)};
  return act_at(venue, [&](Resolver& resolver, DeviceState& state) -> Outcome {
    if (is_empty_array(call) || is_shared_array(call, resolver, state.device)) return {};
    if (call.operation == FERRY_COPYOUT_ || call.operation == FERRY_DELETE_) {
      const bool bring_back = call.operation == FERRY_COPYOUT_;
      std::visit([&](const auto& given) { release(given, resolver, state.roots, bring_back); },
                 call.root);
      return {};
    }
    const Root root = find_root(call, resolver);
    return naming_culprit(resolver, root, call.root_text, [&]() -> Outcome {
      if (!puts_off(call, runtime)) return {act_on_device(call, resolver, root, state.roots)};
      return put_off_update(state.roots.plan_receipt(resolver, root, call.wanted), call.root_text,
                            venue);
    });
  });
}

// A file may have been built with no offloading, or with OpenMP for the host's threads alone.
const ferry_runtime_* choose_runtime(const Call& call) {
  const ferry_runtime_* runtime = call.runtime ? call.runtime : runtimes::find();
  if (Library::has_mapped() && !(call.runtime && maps_root(call))) {
    Library& library = Library::instance();
    const auto lock = library.lock();
    runtime = library.model_in_use(runtime);
  }
  if (runtime || !runtimes::has_kernels_for_a_device()) return runtime;
  throw Error(FERRY_ERROR_DEVICE,
              "the program has kernels, but no file that includes ferry.h was compiled with the "
              "OpenACC or OpenMP flag. Compile this one with it");
}

bool waits_for_kernels(const Call& call) {
  return !call.queue && (call.operation == FERRY_COPYOUT_ || call.operation == FERRY_UPDATE_HOST_ ||
                         call.operation == FERRY_VERIFY_ || call.operation == FERRY_DELETE_);
}

}  // namespace

Outcome perform(const Call& call) {
  if (const auto* root = std::get_if<FortranRoot>(&call.root)) require_gfortran(root->argument);
  if (is_plan(call.operation)) return show_plan(call);
  if (call.wanted.elements && !call.wanted.members)
    throw Error(FERRY_ERROR_ARGUMENT, "the members are null, so nothing says which array is meant");
  Library::instance().require_own_device();
  runtimes::take_in_new_modules();
  const ferry_runtime_* runtime = choose_runtime(call);
  const DeviceChoice choice(runtime, call.device);
  const std::optional<int> device = choice.number();
  if (!device) return {};
  require_known_allocator(*runtime, *device);
  // Before the lock is taken, since a task that runs meanwhile may have directives.
  if (!puts_off(call, *runtime)) put_off::finish(call.queue);
  if (waits_for_kernels(call)) wait_for_kernels(*runtime);
  return act(call, *runtime, *device);
}

std::optional<std::vector<IndexRun>> indices_of(const ferry_elements& elements, ptrdiff_t step) {
  if (!elements.is_given_) return {};
  const size_t size = elements.index_size_;
  if (elements.count_ < 0) throw Error(FERRY_ERROR_ARGUMENT, "the count of elements is negative");
  std::vector<IndexRun> runs;
  if (elements.count_ == 0) return runs;
  if (size == 0) return {{{elements.first_, static_cast<size_t>(elements.count_)}}};
  if (!elements.list_) throw Error(FERRY_ERROR_ARGUMENT, "the list of elements is a null pointer");
  if (size != sizeof(int32_t) && size != sizeof(int64_t)) {
    throw Error(FERRY_ERROR_ARGUMENT, "the list must be an array of integers of 4 or 8 bytes");
  }
  const auto index_at = [&](ptrdiff_t i) -> ptrdiff_t {
    return size == sizeof(int32_t) ? static_cast<const int32_t*>(elements.list_)[i * step]
                                   : static_cast<const int64_t*>(elements.list_)[i * step];
  };
  runs.resize(elements.count_);
  size_t count = 0;
  size_t end = 0;  // of the last run
  for (ptrdiff_t i = 0; i < elements.count_; ++i) {
    const ptrdiff_t index = index_at(i);
    if (count == 0 || static_cast<size_t>(index) != end) runs[count++].first = index;
    ++runs[count - 1].count;
    end = static_cast<size_t>(index) + 1;
  }
  runs.resize(count);
  return runs;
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
  require_gfortran(root.argument);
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
