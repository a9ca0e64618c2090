// What a copy of a root would move, by member, and what it would leave.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "graph/resolver.h"

namespace ferry {

struct Plan {
  // The blocks that one member is the first to reach. The first row is the root's own.
  struct Row {
    std::string path;
    size_t from = 0;  // the row whose objects have the member
    const Type* type = nullptr;
    size_t pointers = 0;
    size_t blocks = 0;
    size_t bytes = 0;
    Caveats caveats = 0;
    bool has_shape = false;
  };

  // The pointers of one member that are in doubt for one reason.
  struct Doubt {
    // Strict mode refuses the first two kinds.
    enum class Kind : uint8_t { kNotFollowed, kSuspect, kNote };

    size_t row = 0;
    Kind kind = Kind::kNotFollowed;
    std::string reason;
    std::string first_path;
    size_t count = 0;
  };

  std::vector<Row> rows;
  std::vector<Doubt> doubts;
};

Plan make_plan(const Resolver& resolver, const Root& root, const std::string& root_text);

// Such as "shape, create". Empty for most rows.
std::string steering_of(const Plan::Row& row);

void print_table(const Plan& plan, FILE* stream);
void print_doubts(const Plan& plan, FILE* stream);
void print_picture(const Plan& plan, FILE* stream);

}  // namespace ferry
