#include "transfer/column_stream.h"

#include <algorithm>
#include <atomic>

namespace ferry {
namespace {

using MovePart = std::function<void(Lane&, const Column& on_host, const Column& on_device)>;

void for_each_part(Device& device, const Column& column, Address image, const MovePart& move) {
  const size_t fields_in_part = std::min(kLaneBufferSize / column.size, kMostFieldsInCopy);
  const Column on_device{image, column.count, column.size, column.stride};
  std::atomic<size_t> next = 0;
  device.with_lanes(column.extent().size(), image, [&](Lane& lane) {
    for (size_t from = 0; (from = next.fetch_add(fields_in_part)) < column.count;) {
      const size_t length = std::min(fields_in_part, column.count - from);
      move(lane, column.part(from, length), on_device.part(from, length));
    }
  });
}

}  // namespace

void column_to_device(Device& device, const Column& column, Address image,
                      const ColumnStaging& pack) {
  if (!device.moves_columns(column.extent().size(), image)) device.wait_for_all_queues();
  for_each_part(device, column, image, [&](Lane& lane, const Column& from, const Column& to) {
    pack(from, lane.buffer(0));
    lane.send_column(to);
  });
}

void column_from_device(Device& device, const Column& column, Address image,
                        const ColumnStaging& unpack) {
  for_each_part(device, column, image, [&](Lane& lane, const Column& to, const Column& from) {
    lane.receive_column(from);
    unpack(to, lane.buffer(0));
  });
}

}  // namespace ferry
