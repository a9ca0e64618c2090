// Stand-ins for GCC's OpenMP directives, and for the routines that ask what is present.
#include "directives/libgomp.h"

namespace ferry::directives::libgomp {
namespace {

constexpr int kOnHost = -2;
constexpr unsigned kNoWait = 1;
constexpr unsigned kExitData = 2;

// The call gets the flags that are left.
void perform_with_flags(Construct construct, int device, Clauses clauses, unsigned flags,
                        const std::function<void(Clauses, unsigned)>& call) {
  if (device == kOnHost) return call(clauses, flags);
  perform({Model::kOpenMp, construct, device, (flags & kNoWait) != 0}, clauses,
          [&](Clauses rest, bool must_wait) { call(rest, must_wait ? flags & ~kNoWait : flags); });
}

void target(int device, void (*kernel)(void*), size_t count, void** addresses, size_t* sizes,
            unsigned short* kinds, unsigned flags, void** depend, void** arguments) {
  perform_with_flags(Construct::kKernel, device, {count, addresses, sizes, kinds}, flags,
                     [&](Clauses rest, unsigned own_flags) {
                       next<target>(device, kernel, rest.count, rest.addresses, rest.sizes,
                                    rest.kinds, own_flags, depend, arguments);
                     });
}

template <bool IsUpdate>
void data_directive(int device, size_t count, void** addresses, size_t* sizes,
                    unsigned short* kinds, unsigned flags, void** depend) {
  const Construct construct = (flags & kExitData) ? Construct::kExitData : Construct::kEnterData;
  // What it sends is noted first, so the tasks that write that must have ended.
  const auto sends = [](unsigned short kind) { return (kind & kTo) != 0; };
  if (depend && construct != Construct::kExitData && std::any_of(kinds, kinds + count, sends)) {
    static const auto wait =
        reinterpret_cast<void (*)(void**)>(find_in_libgomp("GOMP_taskwait_depend"));
    wait(depend);
  }
  perform_with_flags(IsUpdate ? Construct::kUpdate : construct, device,
                     {count, addresses, sizes, kinds}, flags,
                     [&](Clauses rest, unsigned own_flags) {
                       next<data_directive<IsUpdate>>(device, rest.count, rest.addresses,
                                                      rest.sizes, rest.kinds, own_flags, depend);
                     });
}

void data_start(int device, size_t count, void** addresses, size_t* sizes, unsigned short* kinds) {
  const Launch launch{Model::kOpenMp, Construct::kRegionStart, device};
  start_region(Model::kOpenMp, device == kOnHost ? std::nullopt : std::optional(launch),
               {count, addresses, sizes, kinds}, [&](Clauses rest, bool /*must_wait*/) {
                 next<data_start>(device, rest.count, rest.addresses, rest.sizes, rest.kinds);
               });
}

void data_end() {
  end_region(Model::kOpenMp, next<data_end>);
}

// Clang's runtime has these two as well.
template <typename Answer>
Answer query(const void* host, int device) {
  if (Directive::may_matter()) {
    const Clause clause{Clause::Kind::kLookUp, {address_of(host), address_of(host)}};
    Directive({Model::kOpenMp, Construct::kQuery, device}, {clause}).finish();
  }
  return next<query<Answer>>(host, device);
}

}  // namespace

std::vector<StandIn> openmp_stand_ins() {
  return {stand_in<target>("GOMP_target_ext"),
          stand_in<data_directive<true>>("GOMP_target_update_ext"),
          stand_in<data_directive<false>>("GOMP_target_enter_exit_data"),
          stand_in<data_start>("GOMP_target_data_ext"),
          stand_in<data_end>("GOMP_target_end_data"),
          stand_in<query<int>>("omp_target_is_present"),
          stand_in<query<void*>>("omp_get_mapped_ptr")};
}

}  // namespace ferry::directives::libgomp
