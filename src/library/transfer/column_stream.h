// Moves a column's fields and nothing between them. They lie side by side in the lanes' buffers.
#pragma once

#include <functional>

#include "device/device.h"
#include "support/column.h"

namespace ferry {

// Is given a part of the column, and the buffer that holds it. Threads call it at the same time.
using ColumnStaging = std::function<void(const Column& part, std::byte* buffer)>;

// `image` is the device's address for the first field.
void column_to_device(Device& device, const Column& column, Address image,
                      const ColumnStaging& pack);
void column_from_device(Device& device, const Column& column, Address image,
                        const ColumnStaging& unpack);

}  // namespace ferry
