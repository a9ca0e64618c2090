#include "graph/spelling.h"

#include <algorithm>
#include <cctype>

#include "types/fortran.h"

namespace ferry {
namespace {

constexpr size_t kMostHops = 12;

// The subscripts of the element that lies this many after a Fortran array's first.
std::string name_subscripts(const Hop& hop, ptrdiff_t distance) {
  std::string subscripts;
  for (size_t i = hop.rank; i-- > 0;) {
    const auto dimension =
        fortran::read<fortran::Dimension>(hop.slot + fortran::descriptor_size(i));
    const ptrdiff_t steps = dimension.stride != 0 ? distance / dimension.stride : 0;
    distance -= steps * dimension.stride;
    subscripts.insert(0, (i > 0 ? "," : "") + std::to_string(dimension.lower + steps));
  }
  return "(" + subscripts + ")";
}

// Writes &data as data.member, and brackets what needs it.
std::string root_prefix(const std::string& text, std::string& first_hop) {
  if (text.starts_with('&') && first_hop.starts_with("->")) {
    first_hop.replace(0, 2, ".");
    return text.substr(1);
  }
  const bool is_name = std::isalpha(static_cast<unsigned char>(text[0])) || text[0] == '_';
  return is_name && text.find(' ') == text.npos ? text : "(" + text + ")";
}

}  // namespace

std::string spell_hop(const Hop& hop, Address place) {
  const Objects& objects = hop.objects;
  std::string member = name_slot(*objects.type, objects.offset_of(place));
  const auto distance = static_cast<ptrdiff_t>(objects.at(objects.index_of(place)) - hop.pointer) /
                        static_cast<ptrdiff_t>(objects.stride);
  // A container's node has no number.
  if (objects.type->placement != Type::Placement::kAnywhere) return "[]" + member;
  if (hop.rank > 0) return name_subscripts(hop, distance) + member;
  const bool is_alone = objects.count == 1 && distance == 0;
  if (is_alone && objects.type->is_fortran) return member;
  if (is_alone && member.starts_with('.')) return "->" + member.substr(1);
  return name_index(*objects.type, distance) + member;
}

std::string join_hops(const std::string& root_text, std::vector<std::string> hops) {
  if (hops.size() > kMostHops) {
    const size_t dropped = hops.size() - kMostHops + 1;
    const auto middle = hops.begin() + kMostHops / 2;
    *middle = "->(" + std::to_string(dropped) + " more links)";
    hops.erase(middle + 1, middle + static_cast<ptrdiff_t>(dropped));
  }
  std::string path = root_prefix(root_text, hops.front());
  for (const std::string& each : hops) path += each;
  return path;
}

std::string without_subscripts(std::string_view path) {
  std::string pattern;
  char bracket = 0;
  for (const char letter : path) {
    const bool is_number = std::isdigit(static_cast<unsigned char>(letter)) || letter == '-';
    if (bracket == 0 || !is_number) {
      pattern += letter;
    } else if (bracket == '(' && pattern.back() != ':') {
      pattern += ':';
    }
    if (letter == '[' || letter == '(') bracket = letter;
    if (letter == ']' || letter == ')') bracket = 0;
  }
  return pattern;
}

}  // namespace ferry
