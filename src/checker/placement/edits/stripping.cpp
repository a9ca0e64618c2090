// Takes out all that moves data, so that the plan starts from the program's kernels alone.
//
// A clause for a scalar does more than move it: without one, a kernel changes only its own copy. So a
// scalar that a kernel sets for the code after it gets a clause again.
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "checker/ir/build.h"
#include "checker/placement/edits/stages.h"

namespace ferry::placement {
namespace {

using ir::Action;
using ir::Construct;
using ir::Node;
using ir::Op;
using llvm::StringRef;

constexpr llvm::StringLiteral kKeepMark = "ferry: keep";

// What a kernel does with one scalar.
struct ScalarUse {
  bool is_read = false;
  bool is_set = false;
  bool is_atomic = false;
  bool is_reduced = false;
};

bool is_same_place(const Node& left, const Node& right) {
  return left.op == right.op && left.value == right.value &&
         std::ranges::equal(left.operands, right.operands, is_same_place);
}

// Fortran's front end gives a size as a product.
std::optional<std::int64_t> constant_of(const Node& number) {
  if (number.op == Op::kConstant) return number.value;
  if (number.op != Op::kMultiply) return std::nullopt;
  const std::optional<std::int64_t> left = constant_of(number[0]);
  const std::optional<std::int64_t> right = constant_of(number[1]);
  return left && right ? std::optional(*left * *right) : std::nullopt;
}

ScalarUse use_of(const Node& address, const Node& kernel, const ir::Function& function) {
  ScalarUse use;
  const auto sets_it = [&](const Node& node) {
    return node.op == Op::kStore && is_same_place(node[0], address);
  };
  std::size_t mentions = 0;
  std::size_t plain_stores = 0;
  summaries::for_each_node(kernel[0], [&](const Node& node) {
    if (is_same_place(node, address)) ++mentions;
    if (sets_it(node) && (node[1].operands.empty() || node[1][0].op != Op::kPrevious))
      ++plain_stores;
    use.is_set |= sets_it(node) ||
                  (node.op == Op::kCall && llvm::any_of(node.operands, [&](const Node& given) {
                     return is_same_place(given, address);
                   }));
    if (node.op == Op::kExclusive)
      summaries::for_each_node(node, [&](const Node& inner) { use.is_atomic |= sets_it(inner); });
    if (node.op != Op::kDirective) return;
    for (const ir::Item& item : function.directives[node.value].items)
      use.is_reduced |=
          item.action == Action::kPrivate && item.to_host && is_same_place(item.address, address);
  });
  use.is_read = mentions > plain_stores;
  return use;
}

// Whether the code in the statement's first characters may do more than test something.
bool has_effects(const Node& statement, std::size_t length) {
  ir::Span opening = statement.span;
  opening.end = opening.begin + length;
  bool has_one = false;
  summaries::for_each_node(statement, [&](const Node& node) {
    const bool acts = node.op == Op::kCall || node.op == Op::kWrite || node.op == Op::kCopy ||
                      (node.op == Op::kStore && !node.has(ir::kUnwatched));
    has_one |= acts && opening.contains(node.span);
  });
  return has_one;
}

// A kernel's `if` clause that tests only whether arrays have elements, as plan/lookups.h writes it.
std::optional<ir::Span> guard_in(const ir::Directive& kernel, StringRef text) {
  static const std::string blank = R"(([[:space:]&]|[!c*]\$(acc|omp))*)";
  static const llvm::Regex guard(
      fmt::format(R"([ &](if\(({0}(\.and\.)?{0}all\(shape\([[:alnum:]_%]+\){0}>{0}0\))+\)))",
                  blank),
      llvm::Regex::IgnoreCase);
  llvm::SmallVector<StringRef> found;
  if (!kernel.condition || !guard.match(text, &found)) return std::nullopt;
  const auto begin =
      static_cast<std::uint32_t>(kernel.span.begin + (found[1].data() - text.data()));
  return ir::Span{kernel.span.file, begin, static_cast<std::uint32_t>(begin + found[1].size())};
}

class Stripper {
 public:
  explicit Stripper(Editor& editor) : editor_(editor), sources_(editor.sources) {}

  void strip(const ir::Function& function);
  void strip_own_lines(ir::Id file);
  void check_kept();

 private:
  bool is_kept(const ir::Span& span) const;
  bool is_scalar(const ir::Item& item) const;
  void keep(const ir::Directive& directive);
  void strip_call(const Node& statement);
  void strip_standalone(const ir::Directive& directive);
  void strip_kernel(const ir::Directive& kernel, const Node& code, const ir::Function& function);
  bool needs_copy(const ir::Item& item, const ir::Directive& kernel, const Node& code,
                  const ir::Function& function) const;
  std::set<ir::Span> data_clauses(const ir::Directive& directive) const;

  Editor& editor_;
  const report::Sources& sources_;
  std::set<ir::Span> done_;
  std::map<Construct, std::vector<ir::Span>> kept_;
};

// The mark is in a comment on its last line, or alone on the line before.
bool Stripper::is_kept(const ir::Span& span) const {
  const report::Position first = sources_.position(span.file, span.begin);
  const StringRef above =
      first.line > 1 ? StringRef(sources_.position(span.file, first.line_begin - 1).line_text)
                           .ltrim(" \t/*!Cc")
                     : "";
  return span.in_macro || above.starts_with_insensitive(kKeepMark) ||
         StringRef(sources_.position(span.file, span.end).line_text)
             .contains_insensitive(kKeepMark);
}

bool Stripper::is_scalar(const ir::Item& item) const {
  const ir::Type& type = editor_.program.type(item.type);
  return item.shape == ir::Shape::kWhole && type.kind <= ir::Type::Kind::kInteger && !item.holder &&
         item.axes.empty() && constant_of(item.bytes) == type.size &&
         StringRef(item.name).find_first_of(".%-[(") == StringRef::npos;
}

std::set<ir::Span> Stripper::data_clauses(const ir::Directive& directive) const {
  std::set<ir::Span> clauses;
  for (const ir::Item& item : directive.items) {
    if (!item.implicit && item.clause && item.action <= Action::kAttach)
      clauses.insert(item.clause);
  }
  return clauses;
}

void Stripper::strip(const ir::Function& function) {
  summaries::for_each_node(function.body, [&](const Node& node) {
    if (node.op == Op::kStatement && node.span && !node.span.in_macro) strip_call(node);
    if (node.op != Op::kDirective) return;
    const ir::Directive& directive = function.directives[node.value];
    const bool moves_data = directive.construct != Construct::kWait &&
                            directive.construct != Construct::kKernel &&
                            llvm::any_of(directive.items, [](const ir::Item& item) {
                              return !item.implicit && item.action <= Action::kAttach;
                            });
    if (directive.is_call && moves_data &&
        llvm::none_of(done_, [&](const ir::Span& gone) { return gone.contains(directive.span); }))
      kept_[directive.construct].push_back(directive.span);
    if (directive.is_call || (!moves_data && directive.construct != Construct::kKernel) ||
        !done_.insert(directive.span).second)
      return;
    if (is_kept(directive.span)) return keep(directive);
    directive.construct == Construct::kKernel ? strip_kernel(directive, node, function)
                                              : strip_standalone(directive);
  });
}

// A kernel's guard is written anew all the same, or it would be taken for the user's condition.
void Stripper::keep(const ir::Directive& directive) {
  kept_[directive.construct].push_back(directive.span);
  if (directive.construct != Construct::kKernel || directive.span.in_macro) return;
  if (const std::optional<ir::Span> guard = guard_in(directive, sources_.text(directive.span)))
    editor_.remove_clauses(directive.span, {*guard}, {});
}

void Stripper::strip_call(const Node& statement) {
  static const llvm::Regex moves_data(
      R"(^(if *\([^;{]*\)[[:space:]&]+)?(call[[:space:]&]+)?)"
      R"((acc_((p|present_or_)?(copyin|create)|copyout|delete|update_(device|self)|attach|detach))"
      R"((_finalize)?|ferry_(copyin|create|copyout|delete|update_(device|host)(_elements)?|policy))(_async)? *\([^;]*\);?$)",
      llvm::Regex::IgnoreCase);
  const StringRef text = sources_.text(statement.span);
  if (!text.take_front(200).contains_insensitive("acc_") &&
      !text.take_front(200).contains_insensitive("ferry_"))
    return;
  llvm::SmallVector<StringRef> found;
  if (!moves_data.match(text, &found) || has_effects(statement, found[1].size()) ||
      is_kept(statement.span) ||
      llvm::any_of(done_, [&](const ir::Span& gone) { return gone.contains(statement.span); }))
    return;
  done_.insert(statement.span);
  if (statement.has(ir::kInBlock)) return editor_.remove_line(statement.span);
  editor_.replace(statement.span, editor_.is_fortran(statement.span.file) ? "continue" : "{}");
}

// A directive that waits also orders other work, so its wait stays.
void Stripper::strip_standalone(const ir::Directive& directive) {
  if (llvm::any_of(directive.items,
                   [](const ir::Item& item) { return item.action > Action::kAttach; }))
    return editor_.remove_clauses(directive.span, data_clauses(directive), {});
  const bool waits = directive.awaits_all || !directive.awaited.empty();
  if (!waits || directive.construct == Construct::kRegion)
    return editor_.remove_line(directive.span);
  const bool is_openacc = directive.model == ir::Model::kOpenAcc;
  editor_.replace(directive.span, editor_.is_fortran(directive.span.file)
                                      ? (is_openacc ? "!$acc wait" : "!$omp taskwait")
                                  : is_openacc ? "#pragma acc wait"
                                               : "#pragma omp taskwait");
}

bool Stripper::needs_copy(const ir::Item& item, const ir::Directive& kernel, const Node& code,
                          const ir::Function& function) const {
  if (!is_scalar(item) || (item.action != Action::kMap && item.action != Action::kPrivate))
    return false;
  if (item.action == Action::kPrivate) {
    const ScalarUse use = item.implicit && item.to_device
                              ? use_of(ir::local(item.variable), code, function)
                              : ScalarUse();
    return use.is_atomic || use.is_reduced || (use.is_set && !use.is_read);
  }
  const auto twin = llvm::find_if(kernel.items, [&](const ir::Item& other) {
    return other.action == Action::kLookUp && other.name == item.name;
  });
  const Node address =
      twin == kernel.items.end() ? item.address : ir::load_pointer(ir::local(twin->variable));
  const ScalarUse use = use_of(address, code, function);
  if (!item.implicit) return use.is_set || use.is_reduced;
  // It is implicit because a data region names it, or because it needs no clause at all.
  const StringRef text = sources_.text(kernel.span);
  return use.is_set && !use.is_reduced && kernel.model == ir::Model::kOpenAcc &&
         !text.contains_insensitive("kernels");
}

void Stripper::strip_kernel(const ir::Directive& kernel, const Node& code,
                            const ir::Function& function) {
  static const llvm::Regex wants_clauses(R"(default *\( *none *\))", llvm::Regex::IgnoreCase);
  std::set<ir::Span> clauses = data_clauses(kernel);
  const StringRef text = sources_.text(kernel.span);
  if (llvm::SmallVector<StringRef> found;
      kernel.model == ir::Model::kOpenAcc && wants_clauses.match(text, &found)) {
    const auto begin =
        static_cast<std::uint32_t>(kernel.span.begin + (found[0].data() - text.data()));
    clauses.insert({kernel.span.file, begin, static_cast<std::uint32_t>(begin + found[0].size())});
  }
  if (const std::optional<ir::Span> guard = guard_in(kernel, text)) clauses.insert(*guard);
  std::set<std::string> results;
  for (const ir::Item& item : kernel.items) {
    if (needs_copy(item, kernel, code, function)) results.insert(item.name);
  }
  const std::string clause = fmt::format(
      "{}{})",
      kernel.model == ir::Model::kOpenAcc ? "copy(" : "map(tofrom: ", fmt::join(results, ", "));
  if (!clauses.empty() || !results.empty())
    editor_.remove_clauses(kernel.span, clauses, results.empty() ? "" : clause);
}

// A marked opening brace goes with all up to its closing one.
void Stripper::strip_own_lines(ir::Id file) {
  const StringRef text = sources_.text(file);
  if (!text.contains_insensitive(kOwnMark) && !text.contains("FERRY_POLICY")) return;
  const std::string mark = StringRef(editor_.marked(file, "")).ltrim().str();
  const char* block = nullptr;
  for (const StringRef line : llvm::split(text, '\n')) {
    const StringRef code = line.trim();
    const auto begin = static_cast<std::uint32_t>((block ? block : line.data()) - text.data());
    const ir::Span lines{file, begin,
                         static_cast<std::uint32_t>(
                             std::min<std::size_t>(line.end() + 1 - text.data(), text.size()))};
    const bool is_policy =
        code.starts_with("FERRY_POLICY(") && code.contains(");") && !is_kept({file, begin, begin});
    if (code.ends_with_insensitive(mark) && code.drop_back(mark.size()).rtrim().ends_with("{")) {
      block = line.data();
    } else if (block ? code == "}" : code.ends_with_insensitive(mark) || is_policy) {
      editor_.add({{lines, ""}});
      block = nullptr;
    }
  }
}

void Stripper::check_kept() {
  const std::vector<ir::Span>& mappings = kept_[Construct::kEnter];
  const std::vector<ir::Span>& unmappings = kept_[Construct::kExit];
  if (mappings.empty() == unmappings.empty()) return;
  editor_.refusals.insert({mappings.empty() ? unmappings.front() : mappings.front(),
                           "this stays as it is, so the directive that goes with it needs a "
                           "'ferry: keep' comment too"});
}

}  // namespace

void strip(const Functions& reached, Editor& editor) {
  Stripper stripper(editor);
  std::set<ir::Id> files;
  for (const ir::Function* function : reached) {
    if (!function->body || function->origin != ir::Function::Origin::kProgram) continue;
    stripper.strip(*function);
    files.insert(function->declaration.file);
  }
  for (const ir::Unit* unit : editor.program.units()) {
    for (const ir::Policy& policy : unit->policies)
      files.insert(editor.program.type(policy.type).definition.file);
    files.insert(unit->id);
  }
  files.erase(0);
  for (const ir::Id file : files) stripper.strip_own_lines(file);
  stripper.check_kept();
}

}  // namespace ferry::placement
