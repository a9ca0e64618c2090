// Turns values into bytes and back, for a child's result or an entry of the store.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

namespace ferry::work {

std::string to_bytes(const auto&... values) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(values...);
  return std::move(bytes).str();
}

void from_bytes(const std::string& bytes, auto&... values) {
  std::istringstream stream(bytes);
  cereal::BinaryInputArchive{stream}(values...);
}

}  // namespace ferry::work
