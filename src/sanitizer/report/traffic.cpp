#include "sanitizer/report/traffic.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <span>

#include "sanitizer/base/lock.h"
#include "sanitizer/report/story.h"

namespace ferry::sanitizer {
namespace {

std::span<uint16_t> unread_in(Mapping& mapping, Side side, Range part) {
  std::vector<uint16_t>& all = mapping.unread[index_of(side)];
  all.resize(mapping.host().size());
  return std::span(all).subspan(part.start - mapping.host().start, part.size());
}

}  // namespace

uint16_t Traffic::number_of(Side to, const Site* site) {
  if (site->empty() || rows_.size() > UINT16_MAX) return 0;
  const auto [number, is_new] = numbers_.try_emplace({site->front(), to}, rows_.size());
  if (is_new) rows_.push_back({site, to});
  return number->second;
}

void Traffic::count_copy(Mapping& mapping, Side to, Range part, const Site* site) {
  const uint16_t number = number_of(to, site);
  ++rows_[number].copies;
  rows_[number].bytes += part.size();
  std::ranges::fill(unread_in(mapping, to, part), number);
}

void Traffic::count_surplus(Side to, size_t bytes, const Site* site) {
  const uint16_t number = number_of(to, site);
  rows_[number].bytes += bytes;
}

void Traffic::count_use(Mapping& mapping, Side side, Range part, bool is_read) {
  const Lock lock;
  for (uint16_t& number : unread_in(mapping, side, part)) {
    rows_[number].bytes_read += is_read;
    number = 0;
  }
}

void Traffic::print() const {
  // Inlining and templates give one line several return addresses.
  std::map<std::tuple<std::string, unsigned, Side>, Row> by_line;
  for (const Row& row : std::span(rows_).subspan(1)) {
    const Place place = place_of(row.site);
    Row& sum = by_line[{place.file, place.line, row.to}];
    sum.copies += row.copies;
    sum.bytes += row.bytes;
    sum.bytes_read += row.bytes_read;
  }
  std::fprintf(stderr, "ferry: transfers\n%-6s %10s %15s %15s  %s\n", "to", "copies", "bytes",
               "never read", "line");
  for (const auto& [key, row] : by_line) {
    const auto& [file, line, to] = key;
    const std::string nearby = std::filesystem::proximate(file);
    std::fprintf(stderr, "%-6s %10zu %15zu %15zu  %s:%u\n", to == Side::kHost ? "host" : "device",
                 row.copies, row.bytes, row.bytes - row.bytes_read,
                 nearby.starts_with("..") ? file.c_str() : nearby.c_str(), line);
  }
}

}  // namespace ferry::sanitizer
