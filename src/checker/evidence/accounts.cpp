#include "checker/evidence/accounts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace ferry::evidence {
namespace {

constexpr const char* kUnknownCallerName = "unknown-caller";

// {} in a cause is the function.
struct Wording {
  const char* kind;
  const char* cause;
  const char* remedy = "";
};

Wording wording_of(LossKind kind) {
  switch (kind) {
    case LossKind::kNone:
    case LossKind::kUnknownCaller:
      return {kUnknownCallerName, "no caller of '{}' was followed",
              "check the whole program together"};
    case LossKind::kLibraryCall:
      return {"library-call", "a library may read or write what it is given here"};
    case LossKind::kUnknownPointer:
      return {"unknown-pointer", "it is not known where a pointer leads"};
    case LossKind::kOneOfSeveral:
      return {"one-of-several", "a pointer may lead into any of several blocks"};
    case LossKind::kSomePaths:
      return {"some-paths", "it is not known which parts of the data are present here"};
    case LossKind::kDevicePointer:
      return {"device-pointer", "the program sets the device's pointers itself"};
    case LossKind::kUnknownCondition:
      return {"unknown-condition",
              "it is not known whether a condition lets this read come before the data is set"};
    case LossKind::kUnseenCall:
      return {"unseen-call", "the code of '{}' was not seen",
              "check its file too, or list it under 'library_functions' in .ferry.yaml"};
    case LossKind::kUnknownCallee:
      return {"unknown-callee", "it is not known what this goes on to call"};
    case LossKind::kCostlyCall:
      return {"costly-call", "'{}' is too large to follow at every call"};
    case LossKind::kRecursion:
      return {"recursion", "the recursion of '{}' was not followed to its end"};
    case LossKind::kConstruct:
      return {"construct", "this uses the data in a way that is not followed"};
    case LossKind::kUnread:
      return {"unread", "this statement, or a declaration that it needs, could not be read",
              "mend the errors above"};
    case LossKind::kOverlay:
      return {"overlay", "other names share this storage", "use one name for it, or a pointer"};
    case LossKind::kPolicy:
      return {"policy", "what a policy does with this data is not followed"};
    case LossKind::kSeveralDevices:
      return {"several-devices", "the program uses more than one device"};
    case LossKind::kUnsettledLoop:
      return {"unsettled-loop", "this loop was not followed to a steady state"};
    case LossKind::kCapacity:
      break;
  }
  return {"capacity", "one object has too many sections or pointers"};
}

// The variable at the start of an access, with its members: `grid.u` for `grid.u[i + 1]`.
std::string name_in(const std::string& access) {
  const llvm::StringRef text = llvm::StringRef(access).ltrim("*(& ");
  return text.take_until([](char letter) { return llvm::StringRef("[() ").contains(letter); })
      .str();
}

report::Loss describe(const Evidence& evidence, const Unjudged& access) {
  const Loss& loss = *access.loss;
  const auto [kind, cause, remedy] = wording_of(loss.kind);
  const bool is_gap = access.is_suspect || analysis::is_gap(loss.kind);
  return {
      .kind = kind,
      .span = loss.span ? loss.span : evidence.user_span(access.site),
      .cause = fmt::format(fmt::runtime(cause), loss.function ? loss.function->name : ""),
      .remedy = *remedy || !is_gap ? remedy : "'ferry sanitize' checks this as the program runs",
      .is_gap = is_gap};
}

// All the calls of one function are one cause, and so are all the approximations of one kind.
std::string key_of(const report::Loss& loss, bool is_of_function) {
  if (!loss.is_gap) return loss.kind;
  return is_of_function ? loss.cause
                        : fmt::format("{} {} {}", loss.kind, loss.span.file, loss.span.begin);
}

void collect_accesses(const ir::Function& function, const ir::Node& node, bool is_in_kernel,
                      std::set<ir::Span>& found) {
  using ir::Op;
  const bool is_access =
      llvm::is_contained({Op::kLoad, Op::kStore, Op::kRead, Op::kWrite, Op::kCopy}, node.op);
  if (is_in_kernel && is_access && node.span && node[0].op != Op::kLocal &&
      !node.has(ir::kUnwatched))
    found.insert(node.span);
  is_in_kernel |= node.op == Op::kDirective &&
                  function.directives[node.value].construct == ir::Construct::kKernel;
  for (const ir::Node& operand : node.operands)
    collect_accesses(function, operand, is_in_kernel, found);
}

}  // namespace

void Accounts::add(const Evidence& evidence) {
  Accounts own{.accesses = evidence.trace.accesses, .judged_in_context = evidence.trace.accesses};
  std::set<std::tuple<const Loss*, ir::Span, bool>> seen;
  for (const Unjudged* access : evidence.all<Unjudged>()) {
    const ir::Span& place = access->site.span;
    if (!seen.emplace(access->loss, place, access->is_suspect).second) continue;
    const bool lacks_caller = access->loss->kind == LossKind::kUnknownCaller;
    if (access->side == Side::kDevice && !lacks_caller) own.unjudged.insert(place);
    own.judged_in_context.erase(place);
    report::Loss described = describe(evidence, *access);
    const std::string key = key_of(described, access->loss->function != nullptr);
    report::Loss& loss = own.losses.try_emplace(key, std::move(described)).first->second;
    loss.accesses.insert(place);
    if (std::string name = name_in(evidence.text(access->site)); !name.empty())
      loss.objects.insert(std::move(name));
  }
  absorb(std::move(own));
}

void Accounts::absorb(Accounts other) {
  accesses.merge(other.accesses);
  unjudged.merge(other.unjudged);
  judged_in_context.merge(other.judged_in_context);

  losses.merge(other.losses);
  for (auto& [key, loss] : other.losses) {
    losses[key].objects.merge(loss.objects);
    losses[key].accesses.merge(loss.accesses);
  }
}

void Accounts::move_places(Move moved) {
  const auto move_all = [&](std::set<ir::Span>& places) {
    for (const ir::Span& place : std::exchange(places, {})) places.insert(moved(place));
  };
  for (auto* places : {&accesses, &unjudged, &judged_in_context}) move_all(*places);
  for (auto& [key, loss] : std::exchange(losses, {})) {
    loss.span = moved(loss.span);
    move_all(loss.accesses);
    const std::string new_key = key_of(loss, key == loss.cause);
    losses.emplace(new_key, std::move(loss));
  }
}

void Accounts::add_unreached(const ir::Function& function) {
  std::set<ir::Span> found;
  collect_accesses(function, function.body, false, found);
  accesses.insert(found.begin(), found.end());
  unjudged.merge(found);
}

std::size_t Accounts::count_judged() const {
  return llvm::count_if(judged_in_context,
                        [&](const ir::Span& place) { return !unjudged.contains(place); });
}

std::vector<report::Loss> Accounts::causes() const {
  std::vector<report::Loss> all;
  for (report::Loss loss : llvm::make_second_range(losses)) {
    if (loss.kind == kUnknownCallerName)
      std::erase_if(loss.accesses,
                    [&](const ir::Span& place) { return judged_in_context.contains(place); });
    if (!loss.is_gap)
      std::erase_if(loss.accesses, [&](const ir::Span& place) {
        return judged_in_context.contains(place) && !unjudged.contains(place);
      });
    if (!loss.accesses.empty()) all.push_back(std::move(loss));
  }
  std::ranges::stable_sort(all, std::greater(), [](const report::Loss& loss) {
    return std::pair(loss.is_gap, loss.accesses.size());
  });
  return all;
}

}  // namespace ferry::evidence
