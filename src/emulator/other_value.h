// The value of a declared global that is not at the global's address just now.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace ferry::emulator {

class OtherValue {
 public:
  OtherValue(std::byte* global, std::span<const std::byte> initial_value);
  OtherValue(const OtherValue&) = delete;
  OtherValue& operator=(const OtherValue&) = delete;

  std::span<std::byte> bytes() const { return bytes_; }

  // A long array's pages are moved and not copied, so that a small kernel stays cheap.
  void trade_places();

 private:
  bool trade_pages(size_t offset, size_t size);

  std::byte* global_;
  std::vector<std::byte> storage_;
  std::span<std::byte> bytes_;  // of a long one, at the same place in a page as the global
};

}  // namespace ferry::emulator
