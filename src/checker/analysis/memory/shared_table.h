// An array whose copies share storage until written to. Copying a state at a branch costs nothing,
// and comparing two states costs only what differs, so the analysis stays linear in the program.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

namespace ferry::analysis {

template <typename Entry>
class SharedTable {
 public:
  static constexpr unsigned kBits = 4;
  static constexpr unsigned kLevels = 6;
  static constexpr std::uint32_t kCapacity = 1U << (kBits * kLevels);

  const Entry* find(std::uint32_t index) const {
    const void* node = root_.get();
    for (unsigned level = kLevels; node && level-- > 0;) {
      node = (*static_cast<const Branch*>(node))[digit(index, level)].get();
    }
    return static_cast<const Entry*>(node);
  }

  // The reference lasts until the table is next copied.
  Entry& edit(std::uint32_t index, const Entry& if_absent) { return own(slot(index), if_absent); }
  Entry& set(std::uint32_t index, Entry entry) {
    Link& link = slot(index) = std::make_shared<Entry>(std::move(entry));
    return *static_cast<Entry*>(link.get());
  }
  void erase(std::uint32_t index) { slot(index) = nullptr; }

  // Calls visit(index) wherever the two tables do not share an entry.
  void for_each_difference(const SharedTable& other, auto&& visit) const {
    compare(root_.get(), other.root_.get(), kLevels, 0, visit);
  }

 private:
  using Link = std::shared_ptr<void>;
  using Branch = std::array<Link, 1U << kBits>;

  static unsigned digit(std::uint32_t index, unsigned level) {
    return (index >> (level * kBits)) % (1U << kBits);
  }

  template <typename Node>
  static Node& own(Link& link, const Node& if_absent) {
    if (link.use_count() != 1) {
      link = std::make_shared<Node>(link ? *static_cast<const Node*>(link.get()) : if_absent);
    }
    return *static_cast<Node*>(link.get());
  }

  Link& slot(std::uint32_t index) {
    static const Branch empty;
    Link* link = &root_;
    for (unsigned level = kLevels; level-- > 0;) link = &own(*link, empty)[digit(index, level)];
    return *link;
  }

  static void compare(const void* left, const void* right, unsigned levels, std::uint32_t prefix,
                      auto& visit) {
    if (left == right) return;
    if (levels == 0) {
      visit(prefix);
      return;
    }
    const auto child = [](const void* node, unsigned index) -> const void* {
      return node ? (*static_cast<const Branch*>(node))[index].get() : nullptr;
    };
    for (unsigned index = 0; index < 1U << kBits; ++index) {
      compare(child(left, index), child(right, index), levels - 1, prefix << kBits | index, visit);
    }
  }

  Link root_;
};

}  // namespace ferry::analysis
