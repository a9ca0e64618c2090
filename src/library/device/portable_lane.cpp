#include "device/portable_lane.h"

namespace ferry {
namespace {

// Fields further apart than this are copied one by one.
constexpr size_t kWidestStride = 16384;

}  // namespace

std::byte* PortableLane::buffer(unsigned index) {
  if (!buffers_[index]) buffers_[index] = std::make_unique_for_overwrite<std::byte[]>(buffer_size_);
  return buffers_[index].get();
}

void PortableLane::start_send(unsigned index, Address to, size_t bytes) {
  device_.send(to, buffer(index), bytes);
}

void PortableLane::start_receive(unsigned index, Address from, size_t bytes) {
  device_.receive(buffer(index), from, bytes);
}

// The models have no strided copy that is quick, so the fields move with what lies between them.
// A window is as much of that as the second buffer holds. Visits it with its fields in the first.
template <typename Visit>
void PortableLane::for_each_window(const Column& column, Visit&& visit) {
  const size_t most = column.stride > kWidestStride ? 1 : buffer_size_ / column.stride;
  for (size_t from = 0; from < column.count; from += most) {
    const Column window = column.part(from, std::min(most, column.count - from));
    visit(window, window.packed_at(address_of(buffer(0)) + from * column.size));
  }
}

Column PortableLane::in_second_buffer(Column window) {
  window.first = address_of(buffer(1));
  return window;
}

void PortableLane::send_column(const Column& to) {
  for_each_window(to, [&](const Column& window, const Column& fields) {
    if (window.count > 1) start_receive(1, window.first, window.extent().size());
    copy_fields(in_second_buffer(window), fields);
    start_send(1, window.first, window.extent().size());
  });
}

void PortableLane::receive_column(const Column& from) {
  for_each_window(from, [&](const Column& window, const Column& fields) {
    start_receive(1, window.first, window.extent().size());
    copy_fields(fields, in_second_buffer(window));
  });
}

}  // namespace ferry
