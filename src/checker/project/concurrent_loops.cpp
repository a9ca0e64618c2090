#include "checker/project/concurrent_loops.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <set>

#include "checker/ir/identifiers.h"

namespace ferry::project {
namespace {

using llvm::Regex;
using llvm::StringRef;
using Names = std::set<std::string>;

// Those outside any subscripts, or in a directive, those directly within its clauses.
void add_names(StringRef text, int wanted_depth, Names& names) {
  for (int depth = 0; !text.empty();) {
    const StringRef name = text.take_while(ir::is_in_name);
    if (!name.empty() && depth == wanted_depth) names.insert(name.str());
    depth += (text.front() == '(') - (text.front() == ')');
    text = text.drop_front(std::max<std::size_t>(name.size(), 1));
  }
}

class Survey {
 public:
  void read(StringRef text) {
    std::string directive;
    for (StringRef line : llvm::split(text, '\n')) {
      line = line.trim();
      if (line.consume_front("!$acc") || line.consume_front("!$omp")) {
        line = line.split('!').first.trim();
        directive += line.trim("& \t").str() + ' ';
        if (!line.ends_with("&")) note_directive(std::exchange(directive, {}));
      } else if (!line.empty() && !line.starts_with("!") && !line.starts_with("#")) {
        note_statement(line.split('!').first);
      }
    }
  }

  // Data that an update sends has been set on the host.
  bool suggests_offload() const {
    const std::size_t served = llvm::count_if(loops_, [&](const Names& used) {
      return llvm::any_of(used, [&](const std::string& name) {
        return mapped_.contains(name) && !sent_.contains(name);
      });
    });
    return served > 0 && served >= kernels_;
  }

 private:
  void note_directive(StringRef text) {
    static const Regex maps("^(target +)?(enter +data|data|declare)");
    static const Regex sends("^(target +)?update.*[ ,](device|to) *\\(");
    static const Regex moves("^(target +)?(exit|update)");
    static const Regex kernel("^(parallel|serial|kernels|target)");
    static const Regex region("^(parallel|serial|kernels) +($|[^l])");
    if (maps.match(text)) {
      add_names(text, 1, mapped_);
    } else if (sends.match(text)) {
      add_names(text, 1, sent_);
    } else if (kernel.match(text) && !moves.match(text)) {
      ++kernels_;
      follows_kernel_ = true;
      is_in_region_ = region.match(text) && !text.starts_with("parallel do");
    } else if (text.starts_with("end") && kernel.match(text.substr(3).ltrim())) {
      is_in_region_ = false;
    }
  }

  void note_statement(StringRef text) {
    static const Regex loop("^([a-z0-9_]+ *: *)?do( |$)");
    static const Regex end("^end *do( |$)");
    const bool is_in_kernel = std::exchange(follows_kernel_, false) || is_in_region_;
    if (text.contains("do") && loop.match(text)) {
      if (depth_ == 0 && text.contains("concurrent") && !is_in_kernel) loops_.emplace_back();
      if (depth_ > 0 || (text.contains("concurrent") && !is_in_kernel)) ++depth_;
    } else if (depth_ > 0 && end.match(text)) {
      --depth_;
    } else if (depth_ > 0) {
      add_names(text, 0, loops_.back());
    }
  }

  Names mapped_;
  Names sent_;
  std::vector<Names> loops_;  // what each `do concurrent` outside the kernels uses
  std::size_t kernels_ = 0;
  int depth_ = 0;  // of loops, within such a one
  bool follows_kernel_ = false;
  bool is_in_region_ = false;
};

}  // namespace

void guess_concurrent_offload(std::vector<Source>& sources) {
  const auto is_open = [](const Source& source) {
    return source.language != ir::Language::kC && llvm::none_of(source.builds, offloads);
  };
  std::vector<std::string> texts;
  for (const Source& source : llvm::make_filter_range(sources, is_open))
    texts.push_back(StringRef(read_source(source.path)).lower());
  if (llvm::none_of(texts, [](StringRef text) { return text.contains("concurrent"); })) return;
  Survey survey;
  for (const std::string& text : texts) survey.read(text);
  if (!survey.suggests_offload()) return;
  for (Source& source : llvm::make_filter_range(sources, is_open)) {
    source.flags.emplace_back("-stdpar=gpu");
    source.assumptions.emplace_back(
        "took 'do concurrent' for a kernel, as with -stdpar, since data is mapped for such loops; "
        "the build's own flags after -- overrule that");
  }
}

}  // namespace ferry::project
