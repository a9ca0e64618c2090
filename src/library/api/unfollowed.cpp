#include "api/unfollowed.h"

#include <cstdio>
#include <map>

#include "graph/path.h"
#include "graph/walk.h"

namespace ferry {
namespace {

// The unfollowed pointers of one member.
struct Group {
  Address first_slot = ~Address{0};
  size_t count = 0;
};

const char* reason(const Link& link) {
  const bool is_handle = link.kind == Link::Kind::kHandle || link.may_be_handle;
  return is_handle ? "a handle" : "points at nothing known";
}

}  // namespace

void print_unfollowed(const Resolver& resolver, const Root& root, const std::string& root_text,
                      FILE* stream) {
  std::map<const Link*, Group> groups;
  for (const Unfollowed& pointer : walk(resolver, root.target).unfollowed) {
    if (pointer.value == 0) continue;
    Group& group = groups[pointer.link];
    group.first_slot = std::min(group.first_slot, pointer.slot);
    ++group.count;
  }
  std::set<Address> examples;
  for (const auto& [link, group] : groups) examples.insert(group.first_slot);
  std::map<Address, std::string> paths = find_paths(resolver, root, root_text, examples);

  std::set<std::string> lines;
  for (const auto& [link, group] : groups) {
    const std::string others =
        group.count > 1 ? " and " + std::to_string(group.count - 1) + " more like it" : "";
    lines.insert(paths[group.first_slot] + others + ": " + reason(*link));
  }
  if (lines.empty()) {
    std::fprintf(stream, "ferry: every pointer from %s is followed\n", root_text.c_str());
  }
  for (const std::string& line : lines) {
    std::fprintf(stream, "ferry: not followed: %s\n", line.c_str());
  }
}

}  // namespace ferry
