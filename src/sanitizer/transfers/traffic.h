// Counts the bytes that each line moves of each variable, and what becomes of them.
#pragma once

#include <map>
#include <set>

#include "sanitizer/report/dialect.h"
#include "sanitizer/transfers/labels.h"

namespace ferry::sanitizer {

// What is kept for one mapping.
struct Tally : Labelled {
  std::array<std::vector<uint16_t>, 2> unread;  // for each side's bytes, the row that brought them
  bool is_kernels_own = false;  // it begins and ends with one kernel, so no other clause meets it
};

// The least range around some offsets from the first element of an array.
struct Hull : Range {
  void add(Range more) {
    *this = {empty() ? more : Range{std::min(start, more.start), std::max(end, more.end)}};
  }
};

struct Row {
  enum class Occasion : uint8_t { kRegion, kEnterOrExit, kUpdate };

  const Site* site = nullptr;
  Side to = Side::kHost;
  const Label* label = nullptr;  // null for the gaps between libferry's blocks
  const Label* whole = nullptr;  // the same, or else that of the struct around it
  Occasion occasion = Occasion::kUpdate;
  Model model = Model::kOpenAcc;
  bool is_libferrys = false;

  size_t copies = 0;
  size_t bytes = 0;
  size_t bytes_read = 0;
  size_t bytes_unchanged = 0;  // the other side had the same value, or had it when it was unmapped
  Hull moved;
  Hull needed;   // read, or copied on, or the reason why another line's copy changes nothing
  Hull changed;  // on the side that it goes to

  // What a fix must take care of.
  bool is_in_doubt = false;  // reads may have gone unseen, or the name may be another array's
  bool is_kernels_own = true;
  bool is_all_of_name = true;  // a clause needs no section
  Range section;               // the offsets of the first copy
  bool has_one_section = true;
  Hull addresses;
  uint64_t first_copy = 0;  // its number among all copies
  bool changes_after_first = false;

  size_t bytes_unread() const { return bytes - bytes_read; }
  bool is_mostly_unchanged() const { return bytes_unchanged > std::min(bytes / 2, bytes_unread()); }
  void add(const Row& other);
  bool is_on_line_of(const Row& other) const;
  bool is_needed() const { return is_in_doubt || !needed.empty(); }
  size_t waste() const { return std::max(bytes_unread(), bytes_unchanged); }
};

// All but count_use and note_write need the lock.
class Traffic {
 public:
  // Before the bytes move.
  void note_copy(const MappingPointer& mapping, Side to, Range part, bool is_libferrys);
  void note_unmapping(const Mapping& mapping);
  // The host may yet read what an earlier mapping of the same bytes has brought back.
  void hand_over(const Mapping& earlier, Mapping& mapping);
  // Reads of one side's bytes will no longer be seen.
  void lose_track(const Mapping& mapping, Side side);
  // The directive that has added these mappings has a kernel.
  void note_launch(std::span<const MappingPointer> added);
  // Once a directive's new mappings are all known, so that one search names them.
  void count_copies(std::span<const MappingPointer> added, const Site* site, const Frames& frames);

  // Bytes that have crossed the bus and gone nowhere, such as the gaps between small blocks,
  // or an array that libferry has fetched and found unchanged.
  void count_surplus(Side to, size_t bytes, size_t copies, const Site* site);
  // A write passes false, since the bytes that it replaces can no longer be read.
  void count_use(Mapping& mapping, Side side, Range part, bool is_read);
  void note_write(const Mapping& mapping, Side side, Range part);

  std::span<const Row> rows() const { return std::span(rows_).subspan(1); }
  // What kernels have read or written of each label's data.
  const std::map<const Label*, Hull>& used_on_device() const { return used_on_device_; }
  bool is_written(const Label* whole, Side side) const { return written_.contains({whole, side}); }
  // Whether a pointer on the label's path has been set, so that the path may lead elsewhere by now.
  bool is_repointed(const Label* label) const;

 private:
  enum class Effect : uint8_t { kChanges, kRestores, kNone };  // restores what was last unmapped

  struct Copy {
    MappingPointer mapping;
    Side to;
    Range part;
    bool is_libferrys;
    std::vector<Effect> effects;  // for each byte
  };

  std::vector<Effect> find_effects(const Mapping& mapping, Range part) const;
  void count_copy(const Copy& copy, const Labelled& data, const Row& kind);
  void count_piece(const Copy& copy, Range piece, uint16_t number);
  // Zero if there is no room for another row.
  uint16_t number_of(Row row);

  std::vector<Row> rows_{1};  // the first stands for no transfer
  std::map<std::tuple<Address, Side, const Label*>, uint16_t> numbers_;
  std::vector<Copy> uncounted_;
  RangeMap<std::shared_ptr<std::vector<std::byte>>>
      last_values_;  // of the mappings that have ended
  std::map<const Label*, Hull> used_on_device_;
  std::set<std::pair<const Label*, Side>> written_;
  std::set<const Label*> repointed_;
  uint64_t copies_ = 0;
};

}  // namespace ferry::sanitizer
