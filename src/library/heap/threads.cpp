#include "heap/threads.h"

#include <pthread.h>
#include <sys/resource.h>

#include <cerrno>
#include <map>
#include <memory>
#include <mutex>

#include "heap/heap.h"
#include "heap/next.h"

namespace ferry::heap {
namespace {

using Routine = void* (*)(void*);
constexpr char kCreate[] = "pthread_create";
using NextCreate = Next<kCreate, int(pthread_t*, const pthread_attr_t*, Routine, void*)>;

struct Entry {
  Range stack;
  bool is_watched = false;
};

constinit std::mutex mutex;

// These need the lock. The list is never destroyed, since threads may outlive the destructors.
constinit std::map<Address, Entry>* list = nullptr;
constinit thread_local Range own_stack;

std::map<Address, Entry>& threads() {
  if (!list) list = new std::map<Address, Entry>{{pthread_self(), {own_stack}}};
  return *list;
}

void add_this_thread(Range stack) {
  const Unrecorded own_memory;
  const std::scoped_lock lock(mutex);
  own_stack = stack;
  threads()[pthread_self()] = {stack};
}

extern "C" void* __libc_stack_end;  // NOLINT(bugprone-reserved-identifier): the loader's name

[[gnu::constructor]] void add_first_thread() {
  constexpr rlim_t kMostStack = rlim_t{1} << 36;
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  const Address top = address_of(__libc_stack_end);
  add_this_thread({top - std::min(limit.rlim_cur, kMostStack), top});
  // The lock is not held across a fork, since a library may join its threads just then. A child has
  // one thread, and starts a new list.
  pthread_atfork(nullptr, nullptr, [] {
    std::construct_at(&mutex);
    list = nullptr;
  });
}

// Lists the calling thread while it lives, which pthread_exit ends too.
class Listing {
 public:
  Listing() {
    pthread_attr_t attributes;
    void* lowest = nullptr;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    memory_ = {address_of(lowest), address_of(lowest) + size};
    if (memory_.contains(address_of(this))) add_this_thread({memory_.start, address_of(this)});
  }

  ~Listing() {
    std::unique_lock lock(mutex);
    const auto entry = threads().extract(pthread_self());
    lock.unlock();
    if (entry && entry.mapped().is_watched) report_freed(memory_);
  }

  Listing(const Listing&) = delete;
  Listing& operator=(const Listing&) = delete;

 private:
  Range memory_;
};

struct Start {
  Routine routine;
  void* argument;
};

void* run_listed(void* given) {
  const Start start = *std::unique_ptr<Start>(static_cast<Start*>(given));
  const Listing listing;
  return start.routine(start.argument);
}

}  // namespace

std::vector<Thread> live_threads() {
  const std::scoped_lock lock(mutex);
  std::vector<Thread> all;
  for (const auto& [handle, entry] : threads()) all.push_back({handle, entry.stack});
  return all;
}

void watch_thread(Address handle) {
  const std::scoped_lock lock(mutex);
  if (const auto entry = threads().find(handle); entry != threads().end()) {
    entry->second.is_watched = true;
  }
}

}  // namespace ferry::heap

extern "C" [[gnu::visibility("default")]] int pthread_create(pthread_t* thread,
                                                             const pthread_attr_t* attributes,
                                                             ferry::heap::Routine routine,
                                                             void* argument) noexcept {
  using namespace ferry::heap;
  if (is_unrecorded) return NextCreate::call(thread, attributes, routine, argument);
  auto* start = new (std::nothrow) Start{routine, argument};
  const int error = start ? NextCreate::call(thread, attributes, run_listed, start) : EAGAIN;
  if (error != 0) delete start;
  return error;
}
