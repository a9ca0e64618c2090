// Finds what holds a host address and is no link: an integer, or a pointer to a function. libferry
// sends those as they are, so a plan must not pass over them in silence.
#pragma once

#include <functional>
#include <map>
#include <string_view>

#include "graph/resolver.h"

namespace ferry {

class HiddenPointers {
 public:
  using Visit = std::function<void(Address place, std::string_view what)>;
  void find(const Objects& objects, const Visit& visit);

 private:
  // Words of one kind within an object.
  struct Words {
    Range offsets;
    bool are_functions;
  };
  static void list_words(const Type& type, size_t offset, std::vector<Words>& words);

  std::map<const Type*, std::vector<Words>> words_;
};

}  // namespace ferry
