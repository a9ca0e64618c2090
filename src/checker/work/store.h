// Keeps results between runs of one build of ferry. It is only an aid: an entry that is damaged or
// cannot be written is a miss.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ferry::work {

class Store {
 public:
  // With no folder, it keeps nothing.
  explicit Store(std::string folder = {});

  bool is_open() const { return !folder_.empty(); }
  std::optional<std::string> find(std::string_view key) const;
  void keep(std::string_view key, std::string_view bytes) const;

 private:
  std::string path_of(std::string_view key) const;

  std::string folder_;
  std::string build_;
};

}  // namespace ferry::work
