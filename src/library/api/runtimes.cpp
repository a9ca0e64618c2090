#include "api/runtimes.h"

#include <dlfcn.h>

#include <atomic>
#include <mutex>
#include <vector>

#include "types/program.h"

namespace ferry::runtimes {
namespace {

constinit std::mutex mutex;
constinit std::atomic<bool> has_kernels = false;
constinit std::atomic<void (*)()> take_in = nullptr;
constinit std::atomic<unsigned long long> loader_events = 0;

// Needs the lock. It is never destroyed, since destructors call it until the very end.
std::vector<const ferry_runtime_*>& all() {
  static auto* const list = new std::vector<const ferry_runtime_*>;
  return *list;
}

}  // namespace

void add(const ferry_runtime_& runtime) {
  const std::scoped_lock lock(mutex);
  if (std::ranges::find(all(), &runtime) == all().end()) all().push_back(&runtime);
}

void remove_within(Range memory) {
  const std::scoped_lock lock(mutex);
  std::erase_if(all(),
                [&](const ferry_runtime_* each) { return memory.contains(address_of(each)); });
}

const ferry_runtime_* find(std::string_view model) {
  const std::scoped_lock lock(mutex);
  const std::string_view wanted = model.empty() ? "OpenACC" : model;
  const auto found = std::ranges::find(all(), wanted, &ferry_runtime_::model);
  if (found != all().end()) return *found;
  return model.empty() && !all().empty() ? all().front() : nullptr;
}

void note_kernels() {
  has_kernels = true;
}

bool has_kernels_for_a_device() {
  if (!has_kernels) return false;
  const auto count_devices =
      reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "omp_get_num_devices"));
  return count_devices && count_devices() > 0;
}

bool sees_directives(const ferry_runtime_& runtime) {
  const std::string_view model = runtime.model;
  // Only a table that GCC has compiled has try_map.
  if (runtime.try_map)
    return model.starts_with("Open") && dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
  return model == "OpenMP" && dlsym(RTLD_DEFAULT, "__tgt_target_kernel");
}

void on_new_modules(void (*function)()) {
  take_in = function;
  take_in_new_modules();
}

void take_in_new_modules() {
  const unsigned long long events = count_loader_events();
  if (take_in && loader_events.exchange(events) != events) take_in.load()();
}

}  // namespace ferry::runtimes
