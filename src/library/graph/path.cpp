#include "graph/path.h"

#include <algorithm>
#include <cctype>
#include <vector>

#include "support/error.h"
#include "types/fortran.h"

namespace ferry {
namespace {

// A longer path loses its middle.
constexpr size_t kMostSteps = 12;
constexpr size_t kNoParent = SIZE_MAX;

// Objects that the search has reached, through a pointer or as an array inside another.
struct Node {
  Objects objects;
  size_t parent;
  Address slot;     // in the parent
  Address pointer;  // the slot's value, or zero for an array inside the parent
  size_t rank = 0;  // if the slot begins a Fortran descriptor
};

// The subscripts of the element that lies this many after a Fortran array's first.
std::string name_subscripts(const Node& node, ptrdiff_t distance) {
  std::string subscripts;
  for (size_t i = node.rank; i-- > 0;) {
    const auto dimension =
        fortran::read<fortran::Dimension>(node.slot + fortran::descriptor_size(i));
    const ptrdiff_t steps = dimension.stride != 0 ? distance / dimension.stride : 0;
    distance -= steps * dimension.stride;
    subscripts.insert(0, (i > 0 ? "," : "") + std::to_string(dimension.lower + steps));
  }
  return "(" + subscripts + ")";
}

class PathSearch {
 public:
  PathSearch(Resolver resolver, const Root& root, std::string root_text, std::set<Address> goals)
      : resolver_(std::move(resolver)),
        root_(root),
        root_text_(std::move(root_text)),
        goals_(std::move(goals)) {}

  std::map<Address, std::string> run() && {
    nodes_.push_back({root_.target.objects, kNoParent, 0, root_.address});
    seen_.emplace(root_.target.objects.type, root_.target.objects.first);
    for (size_t node = 0; node < nodes_.size() && !goals_.empty(); ++node) expand(node);
    return std::move(paths_);
  }

 private:
  void expand(size_t node) {
    const Objects objects = nodes_[node].objects;
    if (const auto tail = objects.tail()) nodes_.push_back({*tail, node, 0, 0});
    for (size_t i = 0; i < objects.count && !goals_.empty(); ++i) {
      for (const Link& link : objects.type->links) visit(node, objects.at(i) + link.offset, link);
      for (const InnerArray& array : objects.type->inner_arrays) {
        nodes_.push_back({objects.inner(i, array), node, 0, 0});
      }
    }
  }

  void visit(size_t node, Address slot, const Link& link) {
    if (goals_.erase(slot) != 0) paths_[slot] = spell(node, slot);
    std::optional<Target> target;
    try {
      target = resolver_.follow(slot, link);
    } catch (const Error&) {
      return;  // the error that is being explained, or another like it
    }
    if (!target) return;
    const Address block = target->block.extent.start;
    const Objects& objects = target->objects;
    if (goals_.erase(block) != 0) paths_[block] = spell(node, slot);
    if (objects.type->has_links() && seen_.emplace(objects.type, objects.first).second) {
      nodes_.push_back({objects, node, slot, read_slot(slot), link.rank});
    }
  }

  // From the pointer that reached a node, to a slot in it.
  static std::string step(const Node& node, Address slot) {
    const Objects& objects = node.objects;
    const size_t index = std::min((slot - objects.first) / objects.stride, objects.count - 1);
    std::string member = name_slot(*objects.type, slot - objects.at(index));
    const auto distance = static_cast<ptrdiff_t>(objects.at(index) - node.pointer) /
                          static_cast<ptrdiff_t>(objects.stride);
    if (node.rank > 0) return name_subscripts(node, distance) + member;
    if (objects.count == 1 && member.starts_with('%')) return member;
    if (objects.count == 1 && member.starts_with('.')) return "->" + member.substr(1);
    return name_index(*objects.type, distance) + member;
  }

  std::string spell(size_t index, Address slot) const {
    std::vector<std::string> steps;
    for (; index != kNoParent; index = nodes_[index].parent) {
      const Node& node = nodes_[index];
      if (node.pointer == 0) continue;
      steps.push_back(step(node, slot));
      slot = node.slot;
    }
    std::ranges::reverse(steps);
    if (steps.size() > kMostSteps) {
      const size_t dropped = steps.size() - kMostSteps + 1;
      const auto middle = steps.begin() + kMostSteps / 2;
      *middle = "->(" + std::to_string(dropped) + " more links)";
      steps.erase(middle + 1, middle + static_cast<ptrdiff_t>(dropped));
    }
    std::string path = root_prefix(steps.front());
    for (const std::string& each : steps) path += each;
    return path;
  }

  // Writes &data as data.member, and brackets what needs it.
  std::string root_prefix(std::string& first_step) const {
    const std::string& text = root_text_;
    if (text.starts_with('&') && first_step.starts_with("->")) {
      first_step.replace(0, 2, ".");
      return text.substr(1);
    }
    const bool is_name = std::isalpha(static_cast<unsigned char>(text[0])) || text[0] == '_';
    return is_name && text.find(' ') == text.npos ? text : "(" + text + ")";
  }

  Resolver resolver_;
  const Root& root_;
  std::string root_text_;
  std::set<Address> goals_;
  std::vector<Node> nodes_;
  std::set<std::pair<const Type*, Address>> seen_;
  std::map<Address, std::string> paths_;
};

}  // namespace

std::map<Address, std::string> find_paths(Resolver resolver, const Root& root,
                                          const std::string& root_text, std::set<Address> goals) {
  return PathSearch(std::move(resolver), root, root_text, std::move(goals)).run();
}

}  // namespace ferry
