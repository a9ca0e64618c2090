// The atomic operations, which -fsanitize=thread leaves to its runtime to carry out. All use the
// strongest memory order, which serves whichever was asked for.
#include "sanitizer/hooks/fast_path.h"

using namespace ferry::sanitizer;

namespace {

using Word8 = uint8_t;
using Word16 = uint16_t;
using Word32 = uint32_t;
using Word64 = uint64_t;
__extension__ using Word128 = unsigned __int128;

// GCC updates a real number with a load and a compare-and-swap, and instruments only the load.
constexpr Use kLoad = Use::kUpdate;

template <size_t Size>
void check(const volatile void* place, ferry::Address caller, Use use) {
  if (!is_settled<Size>(place, use))
    ferry_access_atomically_(ferry::address_of(place), Size, use, caller);
}

// A loop of compare-and-swap has every width, and needs no libatomic. Returns the old value.
template <typename Word, typename Change>
Word modify(volatile Word* place, Change change) {
  Word expected = *place;
  while (true) {
    const Word found = __sync_val_compare_and_swap(place, expected, change(expected));
    if (found == expected) return found;
    expected = found;
  }
}

template <typename Word>
Word load(volatile Word* place) {
  if constexpr (sizeof(Word) > sizeof(uint64_t)) {
    return __sync_val_compare_and_swap(place, 0, 0);
  } else {
    return __atomic_load_n(place, __ATOMIC_SEQ_CST);
  }
}

template <typename Word>
bool compare_exchange(volatile Word* place, Word* expected, Word value) {
  const Word old = *expected;
  *expected = __sync_val_compare_and_swap(place, old, value);
  return *expected == old;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the compilers' names.
#define FERRY_MODIFYING_HOOK(bits, name, use, result)                                              \
  Word##bits __tsan_atomic##bits##_##name(volatile Word##bits* place, Word##bits value) {          \
    check<bits / 8>(place, FERRY_CALLER, use);                                                     \
    return modify(place, [value]([[maybe_unused]] Word##bits old)->Word##bits { return result; }); \
  }

#define FERRY_COMPARING_HOOK(bits, name)                                             \
  int __tsan_atomic##bits##_##name(volatile Word##bits* place, Word##bits* expected, \
                                   Word##bits value) {                               \
    check<bits / 8>(place, FERRY_CALLER, Use::kUpdate);                              \
    return compare_exchange(place, expected, value);                                 \
  }

#define FERRY_ATOMIC_HOOKS(bits)                                                                 \
  FERRY_MODIFYING_HOOK(bits, store, Use::kWrite, value)                                          \
  FERRY_MODIFYING_HOOK(bits, exchange, Use::kWrite, value)                                       \
  FERRY_MODIFYING_HOOK(bits, fetch_add, Use::kUpdate, old + value)                               \
  FERRY_MODIFYING_HOOK(bits, fetch_sub, Use::kUpdate, old - value)                               \
  FERRY_MODIFYING_HOOK(bits, fetch_and, Use::kUpdate, (old & value))                             \
  FERRY_MODIFYING_HOOK(bits, fetch_or, Use::kUpdate, old | value)                                \
  FERRY_MODIFYING_HOOK(bits, fetch_xor, Use::kUpdate, old ^ value)                               \
  FERRY_MODIFYING_HOOK(bits, fetch_nand, Use::kUpdate, ~(old & value))                           \
  FERRY_COMPARING_HOOK(bits, compare_exchange_strong)                                            \
  FERRY_COMPARING_HOOK(bits, compare_exchange_weak)                                              \
  Word##bits __tsan_atomic##bits##_compare_exchange_val(volatile Word##bits* place,              \
                                                        Word##bits expected, Word##bits value) { \
    check<bits / 8>(place, FERRY_CALLER, Use::kUpdate);                                          \
    return __sync_val_compare_and_swap(place, expected, value);                                  \
  }                                                                                              \
  Word##bits __tsan_atomic##bits##_load(volatile Word##bits* place) {                            \
    check<bits / 8>(place, FERRY_CALLER, kLoad);                                                 \
    return load(place);                                                                          \
  }

extern "C" {

FERRY_ATOMIC_HOOKS(8)
FERRY_ATOMIC_HOOKS(16)
FERRY_ATOMIC_HOOKS(32)
FERRY_ATOMIC_HOOKS(64)
FERRY_ATOMIC_HOOKS(128)

void __tsan_atomic_thread_fence() {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void __tsan_atomic_signal_fence() {}
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
