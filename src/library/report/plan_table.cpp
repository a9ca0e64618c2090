// A plan as text.
#include <algorithm>
#include <array>

#include "report/plan.h"
#include "report/wording.h"

namespace ferry {
namespace {

// Member, type, pointers, blocks, bytes and steering.
using Line = std::array<std::string, 6>;

void print_aligned(const std::vector<Line>& lines, FILE* stream) {
  std::array<int, std::tuple_size_v<Line>> width{};
  for (const Line& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) {
      width[i] = std::max(width[i], static_cast<int>(line[i].size()));
    }
  }
  // One write for each line keeps those of several MPI ranks apart.
  for (const Line& line : lines) {
    std::fprintf(stream, "%-*s  %-*s  %*s  %*s  %*s%s%s\n", width[0], line[0].c_str(), width[1],
                 line[1].c_str(), width[2], line[2].c_str(), width[3], line[3].c_str(), width[4],
                 line[4].c_str(), line[5].empty() ? "" : "  ", line[5].c_str());
  }
}

// Depth first, so that a member stands below its struct.
void add_rows(const Plan& plan, std::vector<Line>& lines) {
  std::vector<std::vector<size_t>> members(plan.rows.size());
  for (size_t i = plan.rows.size(); i-- > 1;) members[plan.rows[i].from].push_back(i);
  for (std::vector<size_t> waiting{0}; !waiting.empty();) {
    const size_t index = waiting.back();
    waiting.pop_back();
    waiting.insert(waiting.end(), members[index].begin(), members[index].end());
    const Plan::Row& row = plan.rows[index];
    if (index != 0 && row.pointers == 0) continue;
    lines.push_back({row.path, title(*row.type), index == 0 ? "" : grouped(row.pointers),
                     grouped(row.blocks), grouped(row.bytes), steering_of(row)});
  }
}

}  // namespace

void print_table(const Plan& plan, FILE* stream) {
  std::vector<Line> lines{{"member", "points at", "pointers", "blocks", "bytes", ""}};
  add_rows(plan, lines);
  Plan::Row total;
  for (const Plan::Row& row : plan.rows) {
    total.pointers += row.pointers;
    total.blocks += row.blocks;
    total.bytes += row.bytes;
  }
  lines.push_back(
      {"total", "", grouped(total.pointers), grouped(total.blocks), grouped(total.bytes), ""});
  print_aligned(lines, stream);
  print_doubts(plan, stream);
}

void print_doubts(const Plan& plan, FILE* stream) {
  constexpr std::array kHeadings{"not followed", "suspect", "note"};
  if (plan.doubts.empty()) {
    std::fprintf(stream, "ferry: every pointer from %s is followed\n", plan.rows[0].path.c_str());
  }
  for (const Plan::Doubt& doubt : plan.doubts) {
    std::fprintf(stream, "ferry: %s: %s: %s\n", kHeadings[static_cast<size_t>(doubt.kind)],
                 and_others(doubt.first_path, doubt.count).c_str(), doubt.reason.c_str());
  }
}

}  // namespace ferry
