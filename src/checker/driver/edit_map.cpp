#include "checker/driver/edit_map.h"

#include <llvm/ADT/STLExtras.h>

namespace ferry::driver {
namespace {

using ir::Span;
using report::Edit;

// The edit without the text at its two ends that it leaves as it is.
Edit trimmed(Edit edit, const report::Sources& sources) {
  std::string_view before = sources.text(edit.span);
  std::string_view after = edit.text;
  for (; !before.empty() && after.starts_with(before.front()); ++edit.span.begin) {
    before.remove_prefix(1);
    after.remove_prefix(1);
  }
  for (; !before.empty() && after.ends_with(before.back()); --edit.span.end) {
    before.remove_suffix(1);
    after.remove_suffix(1);
  }
  return {edit.span, std::string(after)};
}

}  // namespace

// Insertions at one place do not clash, and nor do two fixes that ask for the very same edit.
bool EditMap::clashes(const Edit& edit) const {
  for (auto other = edits_.lower_bound({edit.span.file, edit.span.end}); other != edits_.begin();) {
    const auto& [span, text] = *--other;
    if (span.file != edit.span.file || span.end <= edit.span.begin) return false;
    if (span != edit.span || text != edit.text) return true;
  }
  return false;
}

bool EditMap::add(const std::vector<Edit>& edits) {
  if (llvm::any_of(edits, [&](const Edit& edit) { return clashes(edit); })) return false;
  for (const Edit& edit : edits) {
    if (written_.try_emplace(edit).second) edits_.emplace(edit.span, edit.text);
  }
  return true;
}

void EditMap::apply_to(report::Sources& sources) {
  std::vector<Edit> in_order;
  for (const auto& [span, text] : edits_) {
    const Edit core = trimmed(in_order.emplace_back(span, text), sources);
    Span after = core.span;
    if (!changes_.empty() && changes_.back().before.file == span.file)
      after.begin += changes_.back().after.end - changes_.back().before.end;
    after.end = after.begin + core.text.size();
    changes_.push_back({core.span, after});
    written_[in_order.back()] = after;
  }
  sources.apply(in_order);
}

Span EditMap::moved(const Span& span) const {
  const auto moved_byte = [&](std::uint32_t offset) -> Span {
    const auto next = std::ranges::upper_bound(
        changes_, std::pair(span.file, offset), {},
        [](const Change& change) { return std::pair(change.before.file, change.before.begin); });
    if (next == changes_.begin() || std::prev(next)->before.file != span.file)
      return {span.file, offset, offset + 1};
    const auto& [before, after] = *std::prev(next);
    if (offset < before.end) return after;
    return {span.file, offset - before.end + after.end, offset - before.end + after.end + 1};
  };
  const Span first = moved_byte(span.begin);
  return {span.file, first.begin,
          span.end > span.begin ? moved_byte(span.end - 1).end : first.begin};
}

}  // namespace ferry::driver
