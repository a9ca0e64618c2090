// Objects that have to be mapped in the same way, because one pointer may lead to any of them, or
// because a kernel gets from one to another.
#pragma once

#include "checker/placement/usage/usage.h"

namespace ferry::placement {

// From the best to the one that always works. A group that fails in one mode tries the next.
enum class Mode : std::uint8_t {
  kPlain,      // directives, from each birth to each death
  kStruct,     // directives for one struct and the arrays that it points to
  kLibrary,    // libferry's calls, which need no extents
  kPerKernel,  // copied to each kernel and back
};

// Why an object is not mapped in a better way.
struct Demotion {
  Mode mode = Mode::kPlain;
  ir::Span span;
  std::string reason;  // empty if that costs nothing worth telling

  bool operator==(const Demotion&) const = default;
};
using Demotions = std::map<ObjectId, Demotion>;

struct Group {
  ObjectSet objects;
  ObjectSet roots;  // from which the kernels reach the others
  Demotion how;
  bool is_graph = false;  // kernels follow pointers in it

  // A global pointer on the device, through which routines reach the group.
  std::optional<ObjectId> attached_to;
};

class Groups {
 public:
  Groups(const Usage& usage, Demotions& demotions);

  std::deque<Group> all;

  Group& of(ObjectId object) const { return *by_object_.at(object); }
  Group& of(const ObjectSet& objects) const { return of(objects.find_first()); }

  // The objects that kernels reach from these, with themselves.
  ObjectSet linked_from(const ObjectSet& starts) const;

 private:
  bool is_attached_once(ObjectId holder) const;
  bool follows_links(ObjectId holder) const;
  void partition();
  void find_roots(Group& group) const;
  bool is_simple_struct(const Group& group) const;
  bool spread_copies();
  bool hand_vectors_to_library();

  const Usage& usage_;
  Demotions& demotions_;
  std::map<ObjectId, Group*> by_object_;
};

// The demotions that the flow shows before anything is placed.
Demotions first_demotions(const Usage& usage);

// Sends a group that has failed on to its next mode.
void demote(const Group& group, const ir::Span& span, const std::string& reason, const Usage& usage,
            Demotions& demotions);

}  // namespace ferry::placement
