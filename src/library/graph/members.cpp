#include "graph/members.h"

#include <unordered_set>

#include "support/error.h"

namespace ferry {
namespace {

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == separator) {
      parts.emplace_back();
    } else if (letter != ' ') {
      parts.back() += letter;
    }
  }
  return parts;
}

// The one pointer of a pointer type, a vector or a smart pointer. Null for any other type.
const Link* only_pointer(const Type& type) {
  const Link* found = nullptr;
  for (const Link& link : type.links) {
    if (!link.is_followed()) continue;
    if (found) return nullptr;
    found = &link;
  }
  return found;
}

// All objects that the path so far leads to. The type is kept apart from them, so that a wrong name
// is an error even where a null pointer has left no objects.
class Level {
 public:
  Level(Resolver& resolver, const Objects& root)
      : resolver_(resolver), type_(root.type), objects_{root} {}

  void enter(const std::string& name, const std::string& path) {
    // A pointer to itself, wrapped in a library type, would never show a member.
    constexpr int kMostWrappers = 64;
    for (int i = 0; i < kMostWrappers && list_members(*type_).empty() && unwrap(); ++i) {
    }
    const Member member = name.empty() ? Member{} : find_member(*type_, name);
    if (member.type) {
      // gfortran keeps the length of a deferred-length string in a component of its own.
      const Member length =
          type_->is_fortran ? find_member(*type_, "_" + name + "_length") : Member{};
      if (length.type) companions_ = members_at(length);
      return enter(member);
    }
    const std::string known = list_members(*type_);
    throw Error(FERRY_ERROR_ARGUMENT, "there is no member '" + name + "' for the path \"" + path +
                                          "\". " +
                                          (known.empty() ? "A '" + type_->name + "' has no members"
                                                         : "The members there are: " + known));
  }

  std::vector<Objects> finish() && {
    if (type_->kind == Type::Kind::kArray && type_->count == 0) enter_elements();
    objects_.insert(objects_.end(), companions_.begin(), companions_.end());
    return std::move(objects_);
  }

 private:
  bool unwrap() {
    if (type_->kind == Type::Kind::kArray) {
      enter_elements();
    } else if (type_->members.size() == 1) {
      enter(type_->members[0]);
    } else if (const Link* link = only_pointer(*type_)) {
      follow(*link);
    } else {
      return false;
    }
    return true;
  }

  void enter(const Member& member) {
    type_ = member.type;
    objects_ = members_at(member);
  }

  std::vector<Objects> members_at(const Member& member) const {
    std::vector<Objects> members = objects_;
    for (Objects& each : members) {
      each.type = member.type;
      each.first += member.offset;
    }
    return members;
  }

  void enter_elements() {
    const InnerArray array{0, type_->count, type_->element};
    std::vector<Objects> elements;
    for (const Objects& arrays : objects_) {
      for (size_t i = 0; i < arrays.count; ++i) {
        Objects& added = elements.emplace_back(arrays.inner(i, array));
        const bool is_flexible = array.count == 0 && added.stride != 0;
        if (is_flexible) added.count = (added.block.end - added.first) / added.stride;
      }
    }
    type_ = array.element;
    objects_ = std::move(elements);
  }

  void follow(const Link& link) {
    std::vector<Objects> targets;
    std::unordered_set<Address> seen;
    for (const Objects& holders : objects_) {
      for (size_t i = 0; i < holders.count; ++i) {
        const std::optional<Target> target = resolver_.follow(holders.at(i) + link.offset, link);
        if (!target || !seen.insert(target->objects.first).second) continue;
        targets.push_back(target->objects);
        targets.back().first += target->base_offset;
      }
    }
    type_ = &resolver_.target_of(link);
    for (Objects& each : targets) each.type = type_;
    objects_ = std::move(targets);
  }

  Resolver& resolver_;
  const Type* type_;
  std::vector<Objects> objects_;
  std::vector<Objects> companions_;  // move with the last member
};

}  // namespace

std::vector<Objects> find_members(Resolver resolver, const Target& root, std::string_view paths) {
  std::vector<Objects> members;
  for (const std::string& path : split(paths, ',')) {
    std::string dotted = path;
    for (size_t arrow = 0; (arrow = dotted.find("->")) != dotted.npos;)
      dotted.replace(arrow, 2, ".");
    Level level(resolver, root.objects);
    for (const std::string& name : split(dotted, '.')) level.enter(name, path);
    const std::vector<Objects> found = std::move(level).finish();
    members.insert(members.end(), found.begin(), found.end());
  }
  return members;
}

}  // namespace ferry
