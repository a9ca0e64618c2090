// A copy of what the device was last seen to have, and a bit for each byte that it has changed since
// that byte was sent. It serves where digests would be too coarse: single structs, and blocks that
// hold several things.
#pragma once

#include <memory>

#include "ledger/part.h"

namespace ferry {

class SavedCopy {
 public:
  explicit SavedCopy(Range span);

  Range span() const { return span_; }
  Image image() const { return {span_, bytes_.get()}; }
  // Takes over what another knows of a range.
  void adopt(const SavedCopy& other, Range range);

  // Threads may call these at the same time, for different bytes.
  void record(Image sent);
  void note(Range range, Event event);
  // Brings back what has changed, unless the host has made changes too. Those are contested.
  void examine(Range block, Image fetched, Decisions& decisions);

  // The first stretch of changed bytes in the range. It is empty if there is none.
  Range next_change(Range range) const;

 private:
  Address next_with(bool is_changed, Range range) const;
  void mark(Range range, bool is_changed);
  void mark_differences(Image now);
  void save(Image now);

  Range span_;
  std::unique_ptr<std::byte[]> bytes_;
  std::vector<uint64_t> changed_;
};

class SavedPart final : public Part {
 public:
  SavedPart(Range block, Range extent) : Part(block, extent), copy_(extent) {}

  const SavedCopy& copy() const { return copy_; }

  Range tile_at(Address place) const override { return {place, place + 1}; }
  void record(Image sent) override { copy_.record(sent); }
  void examine(Image fetched, Decisions& decisions) override {
    copy_.examine(block(), fetched, decisions);
  }
  void note(std::span<const Column> fields, Event event) override;
  void list_outdated(const Views& all, const Views& named,
                     std::vector<Range>& ranges) const override;

 private:
  SavedCopy copy_;
};

// As Part::list_outdated, for those bytes of a block that the copy has.
void list_outdated(const SavedCopy& copy, Range block, const Views& all, const Views& named,
                   std::vector<Range>& ranges);

}  // namespace ferry
