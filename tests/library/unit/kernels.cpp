#include "kernels.h"

#include <utility>

namespace ferry::test {

#pragma acc routine seq
void apply(Patch& patch, const Write& write) {
  if (write.stride == 0) return overwrite(patch, write.field, write.end, write.amount);
  increase(patch, write.field, write.first, write.stride, write.end, write.amount);
}

// A queued kernel outlives the call, so it is given only scalars.
void apply_on_device(Patch* patch, const Write& write, [[maybe_unused]] int queue) {
  const int field = write.field;
  const size_t first = write.first;
  const size_t stride = write.stride;
  const size_t end = write.end;
  const long amount = write.amount;
#pragma acc serial present(patch[0 : 1]) async(queue)
  apply(*patch, {static_cast<Field>(field), first, stride, end, amount});
}

void swap_on_device(Patch* patch, [[maybe_unused]] int queue) {
#pragma acc serial present(patch[0 : 1]) async(queue)
  std::swap(patch->u, patch->v);
}

Reading read(Patch* patch, Field field, size_t length) {
  Reading reading{};
#pragma acc serial present(patch[0 : 1]) copyout(reading)
  reading = {checksum(*patch, field, length), &element(*patch, field, 0)};
  return reading;
}

void update_directive(std::span<long> section, Side to, [[maybe_unused]] int queue) {
  [[maybe_unused]] long* start = section.data();
  [[maybe_unused]] const bool is_to_device = to == Side::kDevice;
#pragma acc update device(start[0 : section.size()]) async(queue) if (is_to_device)
#pragma acc update self(start[0 : section.size()]) async(queue) if (!is_to_device)
}

void enter_data(std::span<long> section) {
  [[maybe_unused]] long* start = section.data();
#pragma acc enter data copyin(start[0 : section.size()])
}

void exit_data(std::span<long> section, [[maybe_unused]] bool copies_out) {
  [[maybe_unused]] long* start = section.data();
#pragma acc exit data copyout(start[0 : section.size()]) if (copies_out)
#pragma acc exit data delete (start[0 : section.size()]) if (!copies_out)
}

void in_data_region(std::span<long> section, const std::function<void()>& body) {
  [[maybe_unused]] long* start = section.data();
#pragma acc data copy(start[0 : section.size()])
  body();
}

}  // namespace ferry::test
