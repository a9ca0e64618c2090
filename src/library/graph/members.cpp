#include "graph/members.h"

#include <set>

#include "graph/shape.h"
#include "support/error.h"

namespace ferry {
namespace {

std::vector<std::string> names_in(std::string path) {
  for (size_t arrow = 0; (arrow = path.find("->")) != path.npos;) path.replace(arrow, 2, ".");
  // A path may be written as a plan prints it.
  for (size_t brackets = 0; (brackets = path.find("[]")) != path.npos;) path.erase(brackets, 2);
  return split_list(path, '.');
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
  // Unless it `guesses`, it takes no more of an irregular block than what a pointer leads to.
  Level(Resolver& resolver, const Target& root, const Views& views, bool guesses)
      : resolver_(resolver), views_(views), guesses_(guesses), type_(root.objects.type) {
    objects_ = {sure_part(root)};
  }

  bool has_left_out() const { return has_left_out_; }

  void enter(const std::string& name, const std::string& path) {
    // A pointer to itself, wrapped in a library type, would never show a member.
    constexpr int kMostWrappers = 64;
    for (int i = 0; i < kMostWrappers && list_members(*type_).empty() && unwrap(); ++i) {
    }
    const Member member = name.empty() ? Member{} : find_member(*type_, name);
    if (member.policy == Policy::kSkip) {
      throw Error(FERRY_ERROR_ARGUMENT, "the policy of '" + name + "' is skip, so the path \"" +
                                            path + "\" leads to nothing on the device");
    }
    if (member.type) {
      passed_.insert(passed_.end(), objects_.begin(), objects_.end());
      // gfortran keeps the length of a deferred-length string in a component of its own.
      const Member length =
          type_->is_fortran ? find_member(*type_, "_" + name + "_length") : Member{};
      if (length.type) companions_ = members_at(length);
      return enter(member);
    }
    const std::string known = list_members(*type_);
    throw Error(FERRY_ERROR_ARGUMENT,
                "there is no member '" + name + "' for the path \"" + path + "\". " +
                    (known.empty() ? "A '" + title(*type_) + "' has no members"
                                   : "The members there are: " + known));
  }

  Selection finish() && {
    if (type_->kind == Type::Kind::kArray && type_->count == 0)
      enter_elements({0, 0, type_->element});
    objects_.insert(objects_.end(), companions_.begin(), companions_.end());
    std::ranges::sort(passed_, {}, &Objects::first);
    return {std::move(objects_), caveats_, std::move(passed_), guesses_, &views_};
  }

 private:
  Objects sure_part(const Target& target) {
    Objects objects = target.objects;
    if (guesses_ || target.has_known_end || objects.count <= 1 ||
        target.block.room != objects.block || !views_.shared.contains(objects.block.start)) {
      return objects;
    }
    const auto [entry, is_new] = arrays_.try_emplace({objects.block.start, objects.type});
    if (is_new) {
      const std::vector<Unit> units = views_.units_of(objects.block);
      entry->second = units.size() == 1 && units[0].extent == objects.block && units[0].type &&
                      same_type(*units[0].type, *objects.type);
    }
    if (entry->second) return objects;
    has_left_out_ = true;
    objects.first = target.place;
    objects.count = target.place + objects.stride <= objects.block.end ? 1 : 0;
    return objects;
  }

  bool unwrap() {
    const bool is_optional =
        type_->inner_arrays.size() == 1 && type_->inner_arrays[0].condition.size != 0;
    if (type_->links.size() == 1 && type_->links[0].shape && type_->members.empty()) {
      follow(type_->links[0]);
    } else if (type_->kind == Type::Kind::kArray) {
      enter_elements({0, type_->count, type_->element});
    } else if (type_->members.size() == 1) {
      enter(type_->members[0]);
    } else if (is_optional) {
      enter_elements(type_->inner_arrays[0]);
    } else if (const Link* link = only_pointer(*type_)) {
      follow(*link);
    } else {
      return false;
    }
    return true;
  }

  void enter(const Member& member) {
    caveats_ |= caveats_of(member.policy);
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

  void enter_elements(const InnerArray& array) {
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
    std::set<std::pair<Address, size_t>> seen;
    const auto add = [&](const std::optional<Target>& target) {
      if (!target) return;
      const Objects objects = sure_part(*target);
      if (!seen.emplace(objects.first, objects.count).second) return;
      targets.push_back(objects);
      targets.back().first += target->base_offset;
    };
    const auto add_last = [&](const ShapedPointer& pointer) {
      if (pointer.is_last) add(pointer.target);
    };
    for (const Objects& holders : objects_) {
      for (size_t i = 0; i < holders.count; ++i) {
        const Address slot = holders.at(i) + link.offset;
        if (link.has_sections()) {
          follow_sections(resolver_, slot, link, add_last);
        } else {
          add(resolver_.follow(slot, link, holders.block));
        }
      }
    }
    type_ = &resolver_.target_of(link.kind == Link::Kind::kDeque ? link.target->links[0] : link);
    for (Objects& each : targets) each.type = type_;
    objects_ = std::move(targets);
  }

  Resolver& resolver_;
  const Views& views_;
  bool guesses_;
  bool has_left_out_ = false;
  std::map<std::pair<Address, const Type*>, bool> arrays_;  // whether a block is one of a type
  const Type* type_;
  std::vector<Objects> objects_;
  std::vector<Objects> companions_;  // move with the last member
  std::vector<Objects> passed_;
  Caveats caveats_ = 0;
};

}  // namespace

std::vector<std::string> split_list(std::string_view text, char separator) {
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

std::vector<Selection> find_members(Resolver resolver, const Target& root, std::string_view paths,
                                    const Views& views) {
  std::vector<Selection> selections;
  for (const std::string& path : split_list(paths, ',')) {
    for (const bool guesses : {false, true}) {
      Level level(resolver, root, views, guesses);
      for (const std::string& name : names_in(path)) level.enter(name, path);
      const bool is_complete = !level.has_left_out();
      selections.push_back(std::move(level).finish());
      if (is_complete) break;
    }
  }
  return selections;
}

}  // namespace ferry
