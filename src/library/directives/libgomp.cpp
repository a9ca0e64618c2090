#include "directives/libgomp.h"

#include <array>
#include <memory>

namespace ferry::directives {
namespace libgomp {
namespace {

constexpr unsigned short kKindBits = 0xff;

Clause read_clause(Clauses clauses, size_t index, Construct construct) {
  const Address address = address_of(clauses.addresses[index]);
  const size_t size = clauses.sizes[index];
  uint8_t kind = clauses.kinds[index] & kKindBits;
  if ((kind & ~(kTo | kFrom)) == kImplicit) kind &= ~kImplicit;
  if (address == 0 || kind == kByValue || kind == kFirstprivate || kind == kDevicePointer)
    return {};
  const Range slot{address, address + kPointerSize};
  if (kind == kAttach || kind == kAttachOrNull)
    return {Clause::Kind::kAttach, slot, read_slot(address) + size};
  if ((kind & ~kForce) == kDetach)
    return {.kind = Clause::Kind::kDetach, .host = slot, .is_final = kind != kDetach};
  const Range section{address, address + size};
  if (kind == kPresent || kind == kRelease || kind == kDelete) {
    return {.kind = Clause::Kind::kData, .host = section, .is_final = kind == kDelete};
  }
  const uint8_t modifier = kind & ~(kTo | kFrom);
  const bool is_data =
      modifier == 0 || modifier == kForce || (modifier == kAlways && kind != kAlways);
  if (!is_data) return {Clause::Kind::kLookUp, {address, address}};
  return {.kind = Clause::Kind::kData,
          .host = section,
          .copies_in = (kind & kTo) != 0,
          .copies_out = (kind & kFrom) != 0,
          .always_copies = modifier == kAlways || construct == Construct::kUpdate,
          .is_final = modifier == kForce};
}

std::vector<Clause> read_clauses(Clauses clauses, Construct construct) {
  std::vector<Clause> all;
  all.reserve(clauses.count);
  for (size_t i = 0; i < clauses.count; ++i) all.push_back(read_clause(clauses, i, construct));
  return all;
}

// The clauses that libgomp gets in place of the program's.
class Rest {
 public:
  Rest(Clauses given, std::span<const Clause> judged, Construct construct) : given_(given) {
    const bool keeps_places =
        construct == Construct::kKernel || construct == Construct::kRegionStart;
    bool drops_pointers = false;
    for (size_t i = 0; i < given.count; ++i) {
      const Clause& clause = judged[i];
      const uint8_t kind = given.kinds[i] & kKindBits;
      if (keeps_places) {
        keep_in_place(i, clause);
        continue;
      }
      // A Fortran array's descriptor and pointer follow its data, and cannot do without that.
      const bool is_pointer =
          kind == kPointer || kind == kAlwaysPointer || (kind == kDescriptor && !is_attached(i));
      const bool is_dropped =
          (is_pointer && (drops_pointers || (clause.is_own && construct == Construct::kUpdate))) ||
          !is_left_to_runtime(clause, construct);
      if (!is_pointer || kind == kDescriptor) drops_pointers = is_dropped;
      if (!is_dropped) add(i, given.kinds[i]);
    }
    in_place_ = keeps_places;
  }

  // A region's use_device clauses write their results into the program's own list.
  Clauses clauses() {
    return {kinds_.size(), in_place_ ? given_.addresses : addresses_.data(), sizes_.data(),
            kinds_.data()};
  }

 private:
  // libgomp keeps no count for what libferry has mapped, and aborts on trying in some forms.
  static bool is_left_to_runtime(const Clause& clause, Construct construct) {
    if (clause.rest != Clause::Rest::kAll) return false;
    return !clause.is_own || clause.always_copies || construct == Construct::kUpdate ||
           construct == Construct::kQuery;
  }

  bool is_attached(size_t index) const {
    const uint8_t following = index + 1 < given_.count ? given_.kinds[index + 1] & kKindBits : 0;
    return following == kAttach || (following & ~kForce) == kDetach;
  }

  void keep_in_place(size_t index, const Clause& clause) {
    const unsigned short alignment = given_.kinds[index] & ~kKindBits;
    if (clause.rest == Clause::Rest::kAll) return add(index, given_.kinds[index]);
    add(index, alignment | (clause.rest == Clause::Rest::kNoCopy ? kAlloc : kByValue));
  }

  void add(size_t index, unsigned short kind) {
    addresses_.push_back(given_.addresses[index]);
    sizes_.push_back(given_.sizes[index]);
    kinds_.push_back(kind);
  }

  Clauses given_;
  bool in_place_ = false;
  std::vector<void*> addresses_;
  std::vector<size_t> sizes_;
  std::vector<unsigned short> kinds_;
};

void carry_out(Directive& directive, Construct construct, Clauses clauses, const Forward& forward) {
  Rest rest(clauses, directive.clauses(), construct);
  const auto call = [&] { forward(rest.clauses(), directive.must_wait()); };
  construct == Construct::kKernel ? call() : Directive::pass_on(call);
  directive.finish();
}

// A region in which a directive has named something of libferry's.
struct Region {
  size_t depth;
  Launch launch;
  std::vector<Clause> clauses;
  Region* outer;
};

// These need no destructor, since a region may end after those have run.
struct OpenRegions {
  size_t depth = 0;
  Region* innermost = nullptr;
};
thread_local std::array<OpenRegions, 2> open_regions;

}  // namespace

void perform(Launch launch, Clauses clauses, const Forward& forward) {
  const auto read = [&] { return read_clauses(clauses, launch.construct); };
  Directive::note_copies(launch, Side::kDevice, read);
  if (Directive::may_matter()) {
    Directive directive(launch, read());
    carry_out(directive, launch.construct, clauses, forward);
  } else {
    forward(clauses, false);
  }
  Directive::note_copies(launch, Side::kHost, read);
}

void start_region(Model model, std::optional<Launch> launch, Clauses clauses,
                  const Forward& forward) {
  OpenRegions& open = open_regions[static_cast<size_t>(model)];
  ++open.depth;
  if (launch)
    Directive::note_copies(*launch, Side::kDevice,
                           [&] { return read_clauses(clauses, launch->construct); });
  if (!launch || !Directive::may_matter()) return forward(clauses, false);
  Directive directive(*launch, read_clauses(clauses, launch->construct));
  carry_out(directive, launch->construct, clauses, forward);

  std::vector<Clause> held = directive.clauses();
  std::erase_if(held, [](const Clause& each) {
    return !each.is_held || each.rest == Clause::Rest::kNothing;
  });
  launch->construct = Construct::kRegionEnd;
  if (!held.empty())
    open.innermost = new Region{open.depth, *launch, std::move(held), open.innermost};
}

void end_region(Model model, void (*forward)()) {
  OpenRegions& open = open_regions[static_cast<size_t>(model)];
  const bool is_ours = open.innermost && open.innermost->depth == open.depth;
  --open.depth;
  if (!is_ours) return forward();
  const std::unique_ptr<Region> region(open.innermost);
  open.innermost = region->outer;
  Directive directive(region->launch, std::move(region->clauses));
  forward();
  directive.finish();
}

}  // namespace libgomp

std::vector<StandIn> libgomp_stand_ins() {
  std::vector<StandIn> all = libgomp::openacc_stand_ins();
  std::ranges::copy(libgomp::openmp_stand_ins(), std::back_inserter(all));
  return all;
}

}  // namespace ferry::directives
