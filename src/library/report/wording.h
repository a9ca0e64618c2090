// Phrases that several reports share.
#pragma once

#include <string>

namespace ferry {

// "1,234,567"
inline std::string grouped(size_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

// "1 block", "2 blocks"
inline std::string counted(size_t number, const std::string& noun) {
  return grouped(number) + " " + noun + (number == 1 ? "" : "s");
}

// Names the first of several places.
inline std::string and_others(const std::string& first, size_t count) {
  return count > 1 ? first + " and " + grouped(count - 1) + " more like it" : first;
}

}  // namespace ferry
