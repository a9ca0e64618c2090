#include "checker/report/rewriter.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ferry::report {
namespace {

using ir::Construct;
using ir::Model;
using ir::Span;

Span end_of(const Span& span) {
  return {span.file, span.end, span.end, span.in_macro};
}

std::size_t written_items(const ir::Directive& directive) {
  return llvm::count_if(directive.items,
                        [](const ir::Item& item) { return !item.implicit && item.clause; });
}

bool has_name(std::string_view code) {
  return llvm::any_of(code, llvm::isAlpha);
}

}  // namespace

void Changes::replace(const Span& span, std::string text) {
  has_failed |= !span || span.in_macro;
  Edit edit{span, std::move(text)};
  if (!llvm::is_contained(edits, edit)) edits.push_back(std::move(edit));
}

ir::Language Rewriter::language(const Span& place) const {
  return changes_.program ? changes_.program->reader_of(place.file).language : ir::Language::kC;
}

Layout& Rewriter::layout(const Span& place) {
  std::unique_ptr<Layout>& known = layouts_[place.file];
  if (known) return *known;
  known = language(place) == ir::Language::kC
              ? c_layout(changes_)
              : fortran_layout(changes_, changes_.program->reader_of(place.file));
  return *known;
}

std::optional<Fix> Rewriter::finish(bool is_certain) {
  const bool changes_nothing = llvm::all_of(changes_.edits, [&](const Edit& edit) {
    return edit.span && sources_.text(edit.span) == edit.text;
  });
  if (changes_.has_failed || changes_nothing) return std::nullopt;
  std::map<ir::Id, std::vector<Edit>> by_file;
  for (const Edit& edit : changes_.edits) by_file[edit.span.file].push_back(edit);
  Fix fix{llvm::join(summary_, "; "), {}, is_certain && !has_guess_, takes_away_};
  for (auto& [file, edits] : by_file)
    llvm::append_range(fix.edits, layout({file}).tidy(std::move(edits)));
  return changes_.has_failed ? std::nullopt : std::optional(std::move(fix));
}

std::string Rewriter::styled(const Span& place, const std::string& code) {
  return layout(place).styled(place.file, code);
}

void Rewriter::describe(std::string change) {
  if (!llvm::is_contained(summary_, change)) summary_.push_back(std::move(change));
}

void Rewriter::append(const ir::Directive& directive, const std::string& clause) {
  changes_.has_failed |= directive.is_call;
  replace(end_of(directive.span), " " + clause);
}

void Rewriter::change_item(const ir::Directive& directive, const ir::Item& item,
                           std::optional<Direction> direction, const std::optional<Data>& range) {
  if (item.implicit || !item.clause || item.span.in_macro || item.shape == ir::Shape::kGraph) {
    const bool is_renamed_call =
        item.shape == ir::Shape::kGraph && direction && direction->to_host && !range;
    if (!is_renamed_call) return give_up();
    replace(item.keyword, "ferry_copyout");
    takes_away_ = true;
    return describe("call ferry_copyout");
  }
  const Direction old{item.to_device, item.to_host};
  if (direction == old && !item.must_be_present) direction.reset();
  takes_away_ |=
      direction && (direction->to_host != old.to_host || direction->to_device < old.to_device);
  takes_away_ |= range && item.shape == ir::Shape::kSection;
  has_guess_ |= range && range->is_guess;
  // A name in the old section may be right, and its value wrong.
  has_guess_ |=
      range && has_name(sources_.text(item.subscript)) && !has_name(syntax::subscript(*range));
  if (directive.is_call) return change_call(directive, item, direction, range);

  const std::string entry =
      range ? item.name + syntax::subscript(*range) : std::string(sources_.text(item.span));
  const std::string clause =
      syntax::clause(directive.model, directive.construct, direction.value_or(old), entry);
  describe(item.must_be_present && !direction && directive.construct != Construct::kUpdate
               ? entry
               : styled(item.span, clause));
  if (direction && (!item.alone_in_clause || !item.keyword ||
                    (item.must_be_present && directive.model == Model::kOpenMp))) {
    if (item.alone_in_clause) return replace(item.clause, clause);
    layout(item.span).remove_entry(item.span);
    return append(directive, clause);
  }
  if (direction)
    replace(item.keyword, syntax::keyword(directive.model, directive.construct, *direction));
  if (range)
    replace(item.shape == ir::Shape::kSection ? item.subscript : end_of(item.span),
            syntax::subscript(*range));
}

void Rewriter::change_call(const ir::Directive& call, const ir::Item& item,
                           std::optional<Direction> direction, const std::optional<Data>& range) {
  const std::string extent = range && !range->is_whole() ? syntax::extent_in_call(*range) : "";
  if (range && extent.empty()) return give_up();
  const std::string name =
      syntax::routine_name(call.construct,
                           direction.value_or(Direction{item.to_device, item.to_host}),
                           item.finalize) +
      (call.asynchronous ? "_async" : "");
  if (direction) replace(item.keyword, name);
  if (!range) return describe("call " + name);
  replace(item.subscript, extent);
  const std::string_view text = sources_.text(item.span.file);
  describe(fmt::format(
      "{}{}{}{}", name, llvm::StringRef(text).slice(item.keyword.end, item.subscript.begin).str(),
      extent, llvm::StringRef(text).slice(item.subscript.end, item.span.end).str()));
}

void Rewriter::replace_entry(const ir::Item& item, const std::vector<Data>& entries) {
  std::vector<std::string> texts;
  for (const Data& data : entries) {
    changes_.has_failed |= data.is_call;
    has_guess_ |= data.is_guess;
    texts.push_back(syntax::section(data));
  }
  replace(item.span, llvm::join(texts, ", "));
  takes_away_ = true;
  describe(fmt::format("{}({})", sources_.text(item.keyword), llvm::join(texts, ", ")));
}

void Rewriter::rename_clause(const ir::Directive& directive, const ir::Item& item,
                             const std::string& name) {
  const std::string clause = fmt::format("{}({})", name, sources_.text(item.span));
  describe(clause);
  if (item.alone_in_clause) return replace(item.keyword, name);
  layout(item.span).remove_entry(item.span);
  append(directive, clause);
}

void Rewriter::remove_item(const ir::Directive& directive, const ir::Item& item) {
  if (item.implicit || !item.clause || directive.is_call) return give_up();
  takes_away_ = true;
  removed_.push_back(&item);
  describe(fmt::format("remove '{}' from its clause", sources_.text(item.span)));
  if (!item.alone_in_clause) return layout(item.span).remove_entry(item.span);
  const bool needs_a_clause =
      directive.construct != Construct::kKernel && item.action != ir::Action::kPrivate;
  if (needs_a_clause && written_items(directive) == 1)
    return layout(directive.span).remove_line(directive.span);
  layout(item.clause).remove_clause(item.clause);
}

void Rewriter::make_final(const ir::Directive& directive, const ir::Item& item) {
  takes_away_ = true;
  if (directive.is_call) {
    const std::string name = syntax::routine_name(Construct::kExit, {false, item.to_host}, true);
    changes_.has_failed |= directive.asynchronous || item.shape == ir::Shape::kGraph;
    replace(item.keyword, name);
    return describe("call " + name);
  }
  if (directive.model == Model::kOpenAcc) {
    append(directive, "finalize");
    return describe("add finalize");
  }
  const std::string entry(sources_.text(item.span));
  if (item.to_host)
    insert_before(directive.span,
                  syntax::data_statement(Model::kOpenMp, Construct::kUpdate, {false, true},
                                         {.name = entry, .language = language(directive.span)}));
  const std::string clause = fmt::format("map(delete: {})", entry);
  describe(clause);
  if (item.alone_in_clause) return replace(item.clause, clause);
  layout(item.span).remove_entry(item.span);
  append(directive, clause);
}

void Rewriter::add_mapping(const ir::Directive& directive, Direction direction, const Data& data) {
  const auto names_it = [&](const ir::Item& item) {
    return !item.implicit && item.action == ir::Action::kMap && item.name == data.name &&
           !llvm::is_contained(removed_, &item);
  };
  changes_.has_failed |= data.is_call || llvm::any_of(directive.items, names_it);
  has_guess_ |= data.is_guess;
  const std::string clause =
      syntax::clause(directive.model, directive.construct, direction, syntax::section(data));
  append(directive, clause);
  describe("add " + styled(directive.span, clause));
}

void Rewriter::add_member(const ir::Directive& directive, const ir::Item& parent,
                          const std::optional<Data>& whole, bool parent_is_written,
                          Direction direction, const Data& member) {
  const Direction needed{true, parent_is_written};
  // gfortran refuses an OpenACC directive that names both a variable and a component of it.
  if (language(directive.span) == ir::Language::kC || directive.model == Model::kOpenMp ||
      !changes_.program->reader_of(directive.span.file).may_be_built_by(ir::Compiler::kGcc)) {
    if (parent.implicit && whole && whole->is_whole()) add_mapping(directive, needed, *whole);
    return add_mapping(directive, direction, member);
  }
  if (directive.construct == Construct::kRegion) {
    const ir::Span last_line{
        directive.extent.file,
        sources_.position(directive.extent.file, directive.extent.end).line_begin,
        directive.extent.end};
    has_guess_ |= member.is_guess;
    insert_after(directive.span,
                 syntax::data_statement(directive.model, Construct::kRegion, direction, member));
    return layout(last_line).put_before(last_line, "!$acc end data", false);
  }
  if (!parent.implicit) {
    const Data as_written{.name = std::string(sources_.text(parent.span)),
                          .language = member.language};
    enclose(directive.extent, directive.model, {parent.to_device, parent.to_host}, as_written);
    remove_item(directive, parent);
  }
  add_mapping(directive, direction, member);
}

void Rewriter::add_clause(const ir::Directive& directive, const std::string& name,
                          const Data& data) {
  const std::string clause = fmt::format("{}({})", name, syntax::section(data));
  append(directive, clause);
  describe("add " + styled(directive.span, clause));
}

bool Rewriter::add_reduction(const ir::Directive& directive, const std::string& name,
                             const Span& target) {
  const std::string operation = syntax::reduction_operator(
      language(target), name, sources_.text(target.file).substr(target.begin));
  if (operation.empty()) return false;
  add_clause(directive, "reduction", {operation + ": " + name});
  return true;
}

bool Rewriter::make_reduction(const ir::Directive& directive, const ir::Item& item,
                              const Span& target) {
  if (!add_reduction(directive, item.name, target)) return false;
  remove_item(directive, item);
  return true;
}

void Rewriter::describe_insertion(const std::string& line, const char* where, const Span& span,
                                  std::uint32_t offset) {
  describe(fmt::format("add '{}' {} {}:{}", styled(span, line), where,
                       sources_.display_path(span.file),
                       sources_.position(span.file, offset).line));
}

void Rewriter::remove_statement(const Span& statement) {
  takes_away_ = true;
  describe(fmt::format("remove '{}'", sources_.text(statement)));
  layout(statement).remove_line(statement);
}

void Rewriter::insert_before(const Span& statement, const std::string& line, bool needs_block) {
  if (line.empty() || !statement || statement.in_macro) return give_up();
  layout(statement).put_before(statement, line, needs_block);
  describe_insertion(line, "before", statement, statement.begin);
  layout(statement).provide_for(statement, line);
}

void Rewriter::insert_after(const Span& statement, const std::string& line, bool needs_block) {
  if (line.empty() || !statement || statement.in_macro) return give_up();
  layout(statement).put_after(statement, line, needs_block);
  describe_insertion(line, "after", statement, statement.end);
  layout(statement).provide_for(statement, line);
}

void Rewriter::enclose(const Span& statement, Model model, Direction direction, const Data& data) {
  insert_before(statement, syntax::data_statement(model, Construct::kRegion, direction, data));
  layout(statement).close_region(statement, model);
}

void Rewriter::declare(const Declaration& declaration) {
  if (!declaration.statement) return;
  if (!declaration.before.empty()) insert_before(declaration.statement, declaration.before);
  if (!declaration.after.empty()) insert_after(declaration.statement, declaration.after);
}

void Rewriter::put_on_device(Model model, const ir::Function& function) {
  declare(layout({function.unit}).for_device(model, function));
}

void Rewriter::put_on_device(Model model, const ir::Global& global) {
  declare(layout({global.unit}).for_device(model, global));
}

}  // namespace ferry::report
