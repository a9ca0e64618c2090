#include "checker/report/sources.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>
#include <set>

#include "checker/ir/unit.h"
#include "checker/report/saving.h"

namespace ferry::report {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::vector<std::uint32_t> find_line_starts(std::string_view text) {
  std::vector<std::uint32_t> starts{text.starts_with(kByteOrderMark) ? 3U : 0U};
  for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1))
    starts.push_back(at + 1);
  return starts;
}

// Uses the line ending of the line that is edited, or of the one before if that has none.
std::string with_line_endings_of(std::string_view file, const Edit& edit) {
  std::size_t line_end = file.find('\n', edit.span.begin);
  if (line_end == std::string_view::npos) line_end = file.rfind('\n');
  const bool uses_crlf =
      line_end != std::string_view::npos && line_end > 0 && file[line_end - 1] == '\r';
  return llvm::join(llvm::split(edit.text, '\n'), uses_crlf ? "\r\n" : "\n");
}

void print_diff(const std::string& path, const std::string& label, const std::string& text) {
  const llvm::ErrorOr<std::string> diff = llvm::sys::findProgramByName("diff");
  if (!diff) throw std::runtime_error("--diff needs the 'diff' command, which is not on the PATH");
  llvm::SmallString<128> edited;
  int descriptor = -1;
  if (const std::error_code error =
          llvm::sys::fs::createTemporaryFile("ferry", "", descriptor, edited)) {
    throw std::system_error(error, "cannot make a temporary file");
  }
  const llvm::FileRemover remover(edited);
  llvm::raw_fd_ostream(descriptor, true) << text;
  // `patch` takes a name to end at a space, unless a tab ends it.
  const std::string heading = label.find(' ') == std::string::npos ? label : label + '\t';
  const int status = llvm::sys::ExecuteAndWait(
      *diff, {"diff", "-au", "--label", heading, "--label", heading, path, edited});
  if (status != 1) throw std::runtime_error(fmt::format("'diff' failed on '{}'", label));
}

}  // namespace

std::string Sources::File::as_saved(std::string lines) const {
  if (uses_cr) std::ranges::replace(lines, '\n', '\r');
  return lines;
}

void Sources::add(const std::map<ir::Id, std::string>& paths) {
  for (const auto& [id, path] : paths) files_.try_emplace(id, path);
}

const Sources::File& Sources::load(ir::Id id) const {
  File& file = files_[id];
  if (std::exchange(file.is_loaded, true)) return file;
  if (const auto buffer = llvm::MemoryBuffer::getFile(file.path))
    file.text = (*buffer)->getBuffer();
  file.uses_cr =
      file.text.find('\n') == std::string::npos && file.text.find('\r') != std::string::npos;
  if (file.uses_cr) std::ranges::replace(file.text, '\r', '\n');
  file.original = file.text;
  file.line_starts = find_line_starts(file.text);
  return file;
}

std::string Sources::display_path(ir::Id file) const {
  const std::filesystem::path path = files_[file].path;
  const std::string relative = path.lexically_proximate(std::filesystem::current_path());
  return relative.starts_with("..") ? path.string() : relative;
}

std::string_view Sources::text(const ir::Span& span) const {
  return llvm::StringRef(text(span.file)).slice(span.begin, span.end);
}

Position Sources::position(ir::Id id, std::uint32_t offset) const {
  const File& file = load(id);
  offset = std::max(offset, file.line_starts.front());
  const auto next = std::ranges::upper_bound(file.line_starts, offset);
  const std::uint32_t begin = *std::prev(next);
  const llvm::StringRef line =
      llvm::StringRef(file.text).substr(begin).split('\n').first.rtrim('\r');
  return {static_cast<std::size_t>(next - file.line_starts.begin()), offset - begin + 1, begin,
          line};
}

std::vector<Edit> Sources::edits_of(const Fix& fix) const {
  std::vector<Edit> edits = fix.edits;
  std::ranges::stable_sort(edits, {}, &Edit::span);
  for (Edit& edit : edits)
    edit.text = load(edit.span.file).as_saved(with_line_endings_of(text(edit.span.file), edit));
  return edits;
}

void Sources::apply(const std::vector<Edit>& edits) {
  std::set<ir::Id> changed;
  for (const Edit& edit : llvm::reverse(edits)) {
    std::string text = edit.text;
    if (load(edit.span.file).uses_cr) std::ranges::replace(text, '\r', '\n');
    files_[edit.span.file].text.replace(edit.span.begin, edit.span.end - edit.span.begin, text);
    changed.insert(edit.span.file);
  }
  for (const ir::Id id : changed) files_[id].line_starts = find_line_starts(files_[id].text);
}

std::map<std::string, std::string> Sources::edited_files() const {
  std::map<std::string, std::string> edited;
  for (const auto& [id, file] : files_) {
    if (file.text != file.original) edited[file.path] = file.text;
  }
  return edited;
}

void Sources::print_diffs() const {
  for (const auto& [path, text] : edited_files())
    print_diff(path, display_path(ir::id_of(path)), load(ir::id_of(path)).as_saved(text));
}

void Sources::save() const {
  std::vector<Revision> revisions;
  for (const auto& [id, file] : files_) {
    if (file.text == file.original) continue;
    revisions.push_back(
        {file.path, display_path(id), file.as_saved(file.original), file.as_saved(file.text)});
  }
  save_all(revisions, began_);
}

}  // namespace ferry::report
