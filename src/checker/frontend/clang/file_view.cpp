#include "checker/frontend/clang/file_view.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <filesystem>

#include "checker/ir/unit.h"
#include "checker/project/project.h"

namespace ferry::frontend {
namespace {

namespace vfs = llvm::vfs;
using llvm::StringRef;

class TextFile : public vfs::File {
 public:
  TextFile(vfs::Status status, std::string text)
      : status_(std::move(status)), text_(std::move(text)) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  std::error_code close() override { return {}; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name,
                                                               std::int64_t /*size*/,
                                                               bool /*needs_terminator*/,
                                                               bool /*is_volatile*/) override {
    return llvm::MemoryBuffer::getMemBufferCopy(text_, name);
  }

 private:
  vfs::Status status_;
  std::string text_;
};

// Finds each `<name>` as in copy(x<name>) or copy<name>(x). Elsewhere it is C++.
std::vector<StringRef> invocations_in(StringRef clauses) {
  static const llvm::Regex data_clause(
      "(copy|copyin|copyout|create|delete|present|self|host|device)$");
  static const llvm::Regex invocation(
      "^(<[[:blank:]]*[[:alnum:]_]+[[:blank:]]*>)[[:blank:]]*[,()]");
  std::vector<StringRef> found;
  StringRef before_list;
  int depth = 0;
  for (std::size_t at = 0; at < clauses.size(); ++at) {
    if (depth == 0) before_list = clauses.take_front(at).rtrim();
    if (clauses[at] == '(' || clauses[at] == '[') ++depth;
    if (clauses[at] == ')' || clauses[at] == ']') --depth;
    llvm::SmallVector<StringRef, 2> groups;
    if (clauses[at] == '<' && depth <= 1 && data_clause.match(before_list) &&
        invocation.match(clauses.substr(at), &groups))
      found.push_back(groups[1]);
  }
  return found;
}

void hide_abandoned_forms(const std::string& path, std::string& text,
                          std::vector<ir::Invocation>& invocations) {
  static const llvm::Regex opening("^[[:blank:]]*#[[:blank:]]*pragma[[:blank:]]+(acc)[[:blank:]]");
  for (const StringRef line : llvm::split(text, '\n')) {
    llvm::SmallVector<StringRef, 2> groups;
    if (!line.contains("pragma") || !opening.match(line, &groups)) continue;
    const std::size_t sentinel = groups[1].data() - text.data();
    const StringRef rest = continued_line(StringRef(text).substr(sentinel + groups[1].size()), 0);
    const StringRef name = rest.ltrim(" \t\r\n\\").take_while(llvm::isAlpha);
    if (name == "shape" || name == "policy") {
      llvm::copy(kAbandonedSentinel, text.begin() + sentinel);
      continue;
    }
    for (const StringRef invocation : invocations_in(rest)) {
      const std::uint32_t begin = invocation.data() - text.data();
      const std::uint32_t end = begin + invocation.size();
      invocations.push_back(
          {{ir::id_of(project::canonical_path(path)), begin, end}, invocation.trim("<> \t").str()});
      std::fill(text.begin() + begin, text.begin() + end, ' ');
    }
  }
}

std::string absolute(const llvm::Twine& path) {
  return std::filesystem::current_path() / path.str();
}

}  // namespace

StringRef continued_line(StringRef text, std::size_t offset) {
  const auto is_continued = [&](std::size_t line_end) {
    return line_end != StringRef::npos && text.take_front(line_end).rtrim(" \t\r").ends_with("\\");
  };
  std::size_t before = text.rfind('\n', offset);
  while (is_continued(before)) before = text.rfind('\n', before);
  std::size_t end = text.find('\n', offset);
  while (is_continued(end)) end = text.find('\n', end + 1);
  return text.slice(before + 1, end);
}

const std::string* FileView::edited_text(const std::string& path) const {
  if (edited_files_.empty()) return nullptr;
  const auto found = edited_files_.find(project::canonical_path(path));
  return found == edited_files_.end() ? nullptr : &found->second;
}

llvm::ErrorOr<vfs::Status> FileView::status(const llvm::Twine& path) {
  llvm::ErrorOr<vfs::Status> real = ProxyFileSystem::status(path);
  files_read_.try_emplace(absolute(path), real ? kUnopened : kAbsent);
  const std::string* text = real ? edited_text(path.str()) : nullptr;
  return text ? vfs::Status::copyWithNewSize(*real, text->size()) : real;
}

llvm::ErrorOr<std::unique_ptr<vfs::File>> FileView::openFileForRead(const llvm::Twine& path) {
  const llvm::ErrorOr<vfs::Status> found = status(path);
  if (!found) return found.getError();
  if (!found->isRegularFile()) return ProxyFileSystem::openFileForRead(path);
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer) return buffer.getError();
  const std::string* edited = edited_text(path.str());
  std::string text = edited ? *edited : (*buffer)->getBuffer().str();
  files_read_[absolute(path)] = digest_of(text);
  text = project::with_line_feeds(std::move(text));
  const ir::Id id = patches_.empty() ? 0 : ir::id_of(project::canonical_path(path.str()));
  for (const Patch& patch : patches_) {
    if (patch.span.file == id) text.replace(patch.span.begin, patch.text.size(), patch.text);
  }
  if (StringRef(text).contains("acc")) hide_abandoned_forms(path.str(), text, invocations_);
  const vfs::Status sized = vfs::Status::copyWithNewSize(*found, text.size());
  return std::make_unique<TextFile>(sized, std::move(text));
}

}  // namespace ferry::frontend
