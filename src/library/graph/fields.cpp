#include "graph/fields.h"

#include "support/ranges.h"

namespace ferry {
namespace {

// Fields further apart than this are covered one by one.
constexpr size_t kWidestStride = 16384;
constexpr size_t kFewFields = 8;

// A strided copy costs a field as much as this many bytes of a plain one.
constexpr size_t kLeastColumnGap = 48;
constexpr size_t kLeastColumnExtent = size_t{1} << 20;
constexpr size_t kWidestColumn = 4096;

bool is_worth_striding(const Column& fields) {
  return fields.size <= kWidestColumn && fields.stride >= fields.size + kLeastColumnGap &&
         fields.stride <= kLeastColumnExtent && fields.extent().size() >= kLeastColumnExtent;
}

}  // namespace

Fields::Fields(std::span<const Objects> members) {
  for (const Objects& each : members) add(each.first, each.count, each.type->size, each.stride);
  index();
}

Fields::Fields(const AddressSet& slots) {
  slots.for_each(kEverywhere, [&](Address slot) { add(slot, 1, kPointerSize, kPointerSize); });
  index();
}

Fields::Fields(std::span<const Range> ranges) {
  for (const Range range : ranges) add(range.start, 1, range.size(), range.size());
  index();
}

void Fields::add(Address first, size_t count, size_t size, size_t stride) {
  if (count == 0 || size == 0) return;
  const Column fields{first, count, size, stride};
  const Range extent = fields.extent();
  if (count == 1 || stride == size) {
    rows_.push_back({extent, extent.size(), extent.size()});
  } else if (is_worth_striding(fields)) {
    columns_.push_back(fields);
  } else if (stride <= kWidestStride && count > kFewFields) {
    rows_.push_back({extent, size, stride});
    is_dense_ = false;
  } else {
    for (size_t i = 0; i < count; ++i) add(first + i * stride, 1, size, size);
  }
}

std::vector<Column> Fields::all() const {
  std::vector<Column> fields = columns_;
  for (const Row& row : rows_) {
    const size_t count = (row.extent.size() - row.size) / row.stride + 1;
    fields.push_back({row.extent.start, count, row.size, row.stride});
  }
  return fields;
}

void Fields::index() {
  if (!std::ranges::is_sorted(rows_, {}, &Row::extent)) std::ranges::sort(rows_, {}, &Row::extent);
  Address reach = 0;
  for (Row& row : rows_) {
    reach = row.reach = std::max(reach, row.extent.end);
    cover_.push_back(row.extent);
  }
  normalise(cover_);
}

}  // namespace ferry
