// A bit for each byte of a range. Threads may use it at the same time, for different bytes.
#pragma once

#include <vector>

#include "ledger/part.h"

namespace ferry {

class ByteMarks {
 public:
  explicit ByteMarks(Range span);

  void set(Range range);
  void clear(Range range);
  // Sets those in which two images of one range differ.
  void set_differences(Image one, Image other);

  // The first stretch of marked bytes in the range. It is empty if there is none.
  Range next(Range range) const;

 private:
  Address next_with(bool is_marked, Range range) const;
  Range offsets_of(Range range) const {
    return {range.start - span_.start, range.end - span_.start};
  }

  Range span_;
  std::vector<uint64_t> words_;
};

}  // namespace ferry
