// The story of one array: where it is mapped, moved, read and written.
#pragma once

#include <string>
#include <vector>

#include "checker/ir/node.h"

namespace ferry::report {

struct Timeline {
  enum class Act : std::uint8_t {
    kMake,
    kMap,
    kToDevice,
    kToHost,
    kUnmap,
    kHostRead,
    kHostWrite,
    kDeviceRead,
    kDeviceWrite,
    kEnd,
  };

  struct Step {
    Act act = Act::kMake;
    ir::Span span;
    bool is_present = false;  // on the device, after this step

    auto operator<=>(const Step&) const = default;
  };

  std::string name;
  std::vector<Step> steps;  // a loop's steps appear once

  auto operator<=>(const Timeline&) const = default;
};

}  // namespace ferry::report
