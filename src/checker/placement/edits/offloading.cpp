// Makes a kernel of each `omp parallel for` or `parallel do` loop that a device can run.
//
//     #pragma omp parallel for default(none) private(k) shared(mesh) reduction(+: mass) schedule(static)
//     #pragma acc parallel loop private(k) reduction(+: mass)
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "checker/ir/identifiers.h"
#include "checker/placement/edits/stages.h"

namespace ferry::placement {
namespace {

using ir::Model;
using ir::Node;
using ir::Op;
using llvm::StringRef;

struct Word {
  std::string name;       // in lower case
  std::string arguments;  // with their parentheses
};

// The words after the sentinel, whatever the lines that they are continued on.
std::vector<Word> words_of(StringRef directive, bool is_fortran) {
  static const llvm::Regex sentinel(
      R"(^[[:blank:]]*(#[[:blank:]]*pragma[[:blank:]]+omp|[!c*]\$omp[&+*1-9]?[[:blank:]]*&?))",
      llvm::Regex::IgnoreCase);
  static const llvm::Regex c_ending(R"(/\*.*\*/|\\$)");
  static const llvm::Regex fortran_ending(R"(&?[[:blank:]]*!.*$|&$)");
  std::string text;
  for (const StringRef line : llvm::split(directive, '\n'))
    text +=
        StringRef((is_fortran ? fortran_ending : c_ending).sub("", sentinel.sub("", line.rtrim())))
            .trim()
            .str() +
        " ";
  std::vector<Word> words;
  for (StringRef rest = StringRef(text).ltrim(" ,"); !rest.empty(); rest = rest.ltrim(" \t,")) {
    const StringRef name = rest.take_while(ir::is_in_name);
    rest = rest.drop_front(std::max<std::size_t>(name.size(), 1)).ltrim();
    std::size_t length = 0;
    for (int depth = 0; rest.starts_with("(") && length < rest.size() && (length == 0 || depth > 0);
         ++length)
      depth += rest[length] == '(' ? 1 : rest[length] == ')' ? -1 : 0;
    words.push_back({name.lower(), rest.take_front(length).str()});
    rest = rest.drop_front(length);
  }
  return words;
}

class Offloader {
 public:
  Offloader(Model model, Editor& editor) : model_(model), editor_(editor), calls_(editor.program) {}

  std::vector<report::Note> run();

 private:
  std::vector<Word> words(const ir::Span& span) const {
    return words_of(editor_.sources.text(span), editor_.is_fortran(span.file));
  }
  void consider(const Node& code, const ir::Function& function);
  bool goes_by_iterators(const ir::Directive& loop) const;
  std::string obstacle_in_clauses(const ir::Directive& loop) const;
  std::string obstacle_in_calls(const Functions& callees);
  std::string obstacle_in(const Node& code, const ir::Span& extent, const ir::Span& own) const;
  void rewrite(const ir::Directive& loop);
  void rewrite_atomics(const ir::Span& extent);
  std::vector<ir::Span> directives_in(const ir::Span& extent) const;
  std::string sentinel(ir::Id file) const {
    return fmt::format("{}{}", editor_.is_fortran(file) ? "!$" : "#pragma ",
                       model_ == Model::kOpenAcc ? "acc" : "omp");
  }

  Model model_;
  Editor& editor_;
  summaries::CallGraph calls_;
  std::set<ir::Span> done_;
  std::vector<report::Note> notes_;
};

std::vector<report::Note> Offloader::run() {
  for (const ir::Function* function : called_from(*editor_.program.entry(), calls_)) {
    summaries::for_each_node(function->body, [&](const Node& node) {
      if (node.op == Op::kDirective) consider(node, *function);
    });
  }
  return notes_;
}

void Offloader::consider(const Node& code, const ir::Function& function) {
  const ir::Directive& loop = function.directives[code.value];
  const bool is_in_kernel = llvm::any_of(function.directives, [&](const ir::Directive& other) {
    return other.construct == ir::Construct::kKernel && other.extent.contains(loop.span);
  });
  if (loop.construct != ir::Construct::kRegion || loop.is_call || is_in_kernel ||
      !done_.insert(loop.span).second)
    return;
  const std::vector<Word> written = words(loop.span);
  if (loop.span.in_macro || written.empty() || written[0].name != "parallel") return;
  const Functions callees = called_from(called_by(code, calls_), calls_);
  const bool is_loop = written.size() > 1 && (written[1].name == "for" || written[1].name == "do");
  std::string obstacle =
      is_loop ? obstacle_in_clauses(loop) : "it is a parallel region, and not one loop";
  if (obstacle.empty() && model_ == Model::kOpenAcc && goes_by_iterators(loop))
    obstacle = "OpenACC needs a loop with a counter";
  if (obstacle.empty()) obstacle = obstacle_in(code, loop.extent, loop.span);
  if (obstacle.empty()) obstacle = obstacle_in_calls(callees);
  if (!obstacle.empty())
    return notes_.push_back({loop.span, "this stays on the host, since " + obstacle});
  rewrite(loop);
  rewrite_atomics(loop.extent);
  for (const ir::Function* callee : callees) {
    if (callee->body) rewrite_atomics(callee->declaration);
  }
}

bool Offloader::goes_by_iterators(const ir::Directive& loop) const {
  static const llvm::Regex heading(R"(^[^(]*for[[:space:]]*\([^;?]*([^:;]:[^:]|begin *\())");
  const ir::Span rest{loop.extent.file, std::max(loop.span.end, loop.extent.begin),
                      loop.extent.end};
  return !editor_.is_fortran(rest.file) && heading.match(editor_.sources.text(rest));
}

std::string Offloader::obstacle_in_clauses(const ir::Directive& loop) const {
  const std::vector<Word> written = words(loop.span);
  for (const Word& clause : llvm::drop_begin(written, 2)) {
    const bool is_known = llvm::is_contained(
        {"simd", "private", "firstprivate", "reduction", "collapse", "shared", "default",
         "schedule", "num_threads", "proc_bind", "if", "safelen", "simdlen", "aligned", "order"},
        clause.name);
    // An `if` that is no test of a size may keep a loop in order that has to be.
    if (!is_known ||
        (clause.name == "if" && clause.arguments.find_first_of("<>") == std::string::npos) ||
        (clause.name == "default" && StringRef(clause.arguments).contains_insensitive("private")))
      return fmt::format("a kernel has nothing like its '{}' clause", clause.name);
  }
  for (const ir::Item& item : loop.items) {
    const ir::Type& type = editor_.program.type(item.type);
    if (item.action == ir::Action::kPrivate && item.to_device && !item.to_host &&
        type.kind >= ir::Type::Kind::kPointer)
      return fmt::format("a kernel cannot give each thread its own '{}'", item.name);
  }
  for (const Word& clause : written) {
    if (clause.name != "reduction" || model_ != Model::kOpenAcc) continue;
    const std::size_t scalars = llvm::count_if(loop.items, [&](const ir::Item& item) {
      return item.to_host && StringRef(clause.arguments).contains_insensitive(item.name) &&
             editor_.program.type(item.type).kind <= ir::Type::Kind::kInteger;
    });
    if (scalars <= StringRef(clause.arguments).count(','))
      return "not every compiler reduces an array or a struct";
  }
  return {};
}

std::vector<ir::Span> Offloader::directives_in(const ir::Span& extent) const {
  static const llvm::Regex opening(
      R"(^[[:blank:]]*(#[[:blank:]]*pragma[[:blank:]]+omp|[!c*]\$omp[[:blank:]]))",
      llvm::Regex::IgnoreCase);
  const StringRef text = editor_.sources.text(extent);
  std::vector<ir::Span> found;
  bool is_continued = false;
  for (const StringRef line : llvm::split(text, '\n')) {
    const auto begin =
        static_cast<std::uint32_t>(extent.begin + (line.ltrim().data() - text.data()));
    if (!is_continued && opening.match(line))
      found.push_back({extent.file, begin, static_cast<std::uint32_t>(begin + line.trim().size())});
    is_continued = line.rtrim().ends_with("&");
  }
  return found;
}

std::string Offloader::obstacle_in(const Node& code, const ir::Span& extent,
                                   const ir::Span& own) const {
  for (const ir::Span& inner : directives_in(extent)) {
    const std::vector<Word> written = words(inner);
    const bool is_own = inner.begin <= own.end && own.begin <= inner.end && inner.file == own.file;
    if (!is_own && !written.empty() &&
        !llvm::is_contained({"atomic", "simd", "end", "declare"}, written[0].name))
      return fmt::format("it has an 'omp {}' within", written[0].name);
  }
  std::string obstacle;
  summaries::for_each_node(code, [&](const Node& node) {
    if (node.op == Op::kAllocate || node.op == Op::kResize) obstacle = "it allocates memory";
    if (node.op == Op::kStop) obstacle = "it may end the program";
    if (node.op == Op::kCall && node[0].op != Op::kFunction)
      obstacle = "it calls through a pointer, or a virtual function";
    if (node.op == Op::kEscape && !editor_.is_fortran(extent.file))
      obstacle = "it uses a library's class";
    if (node.op != Op::kGlobal) return;
    const ir::Global& global = editor_.program.global(node.value);
    const std::string pattern =
        fmt::format(R"(threadprivate *\(([^)]*[^[:alnum:]_])?{}[^[:alnum:]_])",
                    llvm::Regex::escape(global.variable.name));
    if (global.variable.span &&
        StringRef(editor_.sources.text(global.variable.span.file))
            .contains_insensitive("threadprivate") &&
        llvm::Regex(pattern, llvm::Regex::IgnoreCase)
            .match(editor_.sources.text(global.variable.span.file)))
      obstacle = fmt::format("each thread has its own '{}'", global.variable.name);
  });
  return obstacle;
}

std::string Offloader::obstacle_in_calls(const Functions& callees) {
  using Origin = ir::Function::Origin;
  for (const ir::Function* callee : callees) {
    const StringRef name = callee->name;
    if (callee->origin == Origin::kHostLibrary ||
        (!callee->body &&
         (name.contains("printf") || name == "puts" || name.starts_with_insensitive("omp_"))))
      return fmt::format("it calls '{}', which is for the host", callee->name);
    if (callee->origin != Origin::kProgram) continue;
    if (!callee->body) return fmt::format("the source of '{}' was not read", callee->name);
    if (called_from(calls_.callees(*callee), calls_).contains(callee))
      return fmt::format("'{}' is recursive", callee->name);
    const std::string obstacle = obstacle_in(callee->body, callee->declaration, {});
    if (!obstacle.empty()) return fmt::format("in '{}' {}", callee->name, obstacle);
  }
  return {};
}

void Offloader::rewrite(const ir::Directive& loop) {
  const bool is_fortran = editor_.is_fortran(loop.span.file);
  const std::string name = model_ == Model::kOpenAcc ? "parallel loop"
                           : is_fortran              ? "target teams distribute parallel do"
                                                     : "target teams distribute parallel for";
  std::string text = sentinel(loop.span.file) + " " + name;
  for (const Word& clause : words(loop.span)) {
    if (llvm::is_contained({"private", "firstprivate", "reduction", "collapse"}, clause.name))
      text += " " + clause.name + clause.arguments;
  }
  editor_.replace(loop.span, text);
  for (const ir::Span& inner : directives_in(loop.extent)) {
    const std::vector<Word> written = words(inner);
    if (written.size() > 1 && written[0].name == "end" && written[1].name == "parallel")
      editor_.replace(inner, sentinel(inner.file) + " end " + name);
  }
}

void Offloader::rewrite_atomics(const ir::Span& extent) {
  for (const ir::Span& inner :
       model_ == Model::kOpenAcc ? directives_in(extent) : std::vector<ir::Span>()) {
    std::string text = sentinel(inner.file);
    for (const Word& word : words(inner)) {
      if (llvm::is_contained({"end", "atomic", "read", "write", "update", "capture"}, word.name))
        text += " " + word.name;
    }
    if (StringRef(text).contains("atomic") && done_.insert(inner).second)
      editor_.replace(inner, text);
  }
}

}  // namespace

std::vector<report::Note> offload(Model model, Editor& editor) {
  return Offloader(model, editor).run();
}

}  // namespace ferry::placement
