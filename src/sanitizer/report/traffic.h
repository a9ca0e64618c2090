// The table of transfers by source line, with the bytes that nobody read where they arrived.
#pragma once

#include <map>

#include "sanitizer/memory/mapping.h"

namespace ferry::sanitizer {

class Traffic {
 public:
  void count_copy(Mapping& mapping, Side to, Range part, const Site* site);
  // Bytes that have crossed the bus and gone nowhere, such as the gaps between small blocks.
  void count_surplus(Side to, size_t bytes, const Site* site);
  // A write passes false, since the bytes that it replaces can no longer be read.
  void count_use(Mapping& mapping, Side side, Range part, bool is_read);

  void print() const;

 private:
  struct Row {
    const Site* site = nullptr;
    Side to = Side::kHost;
    size_t copies = 0;
    size_t bytes = 0;
    size_t bytes_read = 0;
  };

  // Zero if there is no room for another row.
  uint16_t number_of(Side to, const Site* site);

  std::vector<Row> rows_{1};  // the first stands for no transfer
  std::map<std::pair<Address, Side>, uint16_t> numbers_;
};

}  // namespace ferry::sanitizer
