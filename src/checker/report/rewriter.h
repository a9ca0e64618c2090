// Builds one fix out of small changes to the source, touching no other byte.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "checker/report/layout.h"
#include "checker/report/syntax.h"

namespace ferry::report {

class Rewriter {
 public:
  explicit Rewriter(const Sources& sources, const ir::Program* program = nullptr)
      : sources_(sources), changes_{sources, program} {}
  Rewriter(const Rewriter&) = delete;

  // Either part may be left as it is.
  void change_item(const ir::Directive& directive, const ir::Item& item,
                   std::optional<Direction> direction,
                   const std::optional<Data>& range = std::nullopt);
  void replace_entry(const ir::Item& item, const std::vector<Data>& entries);
  void rename_clause(const ir::Directive& directive, const ir::Item& item, const std::string& name);
  void remove_item(const ir::Directive& directive, const ir::Item& item);
  void make_final(const ir::Directive& directive, const ir::Item& item);
  void add_mapping(const ir::Directive& directive, Direction direction, const Data& data);
  // `parent` is the directive's item for what holds the member, and `whole` is its name.
  void add_member(const ir::Directive& directive, const ir::Item& parent,
                  const std::optional<Data>& whole, bool parent_is_written, Direction direction,
                  const Data& member);
  void add_clause(const ir::Directive& directive, const std::string& name, const Data& data);
  // Takes the operator from the assignment to `target`, and returns whether that shows one.
  bool add_reduction(const ir::Directive& directive, const std::string& name,
                     const ir::Span& target);
  bool make_reduction(const ir::Directive& directive, const ir::Item& item, const ir::Span& target);

  // These add any header or module that the line needs. A statement outside a block needs one.
  void insert_before(const ir::Span& statement, const std::string& line, bool needs_block = false);
  void insert_after(const ir::Span& statement, const std::string& line, bool needs_block = false);
  void enclose(const ir::Span& statement, ir::Model model, Direction direction, const Data& data);
  void remove_statement(const ir::Span& statement);

  void put_on_device(ir::Model model, const ir::Function& function);
  void put_on_device(ir::Model model, const ir::Global& global);

  // Nothing, if a change was not possible, as within a macro.
  std::optional<Fix> finish(bool is_certain);
  void note_loss() { takes_away_ = true; }  // as when a new region keeps inner clauses from copying
  void give_up() { changes_.has_failed = true; }

  ir::Language language(const ir::Span& place) const;

 private:
  Layout& layout(const ir::Span& place);
  void replace(const ir::Span& span, std::string text) { changes_.replace(span, std::move(text)); }
  void append(const ir::Directive& directive, const std::string& clause);
  void declare(const Declaration& declaration);
  void change_call(const ir::Directive& call, const ir::Item& item,
                   std::optional<Direction> direction, const std::optional<Data>& range);
  std::string styled(const ir::Span& place, const std::string& code);
  void describe(std::string change);
  void describe_insertion(const std::string& line, const char* where, const ir::Span& span,
                          std::uint32_t offset);

  const Sources& sources_;
  Changes changes_;
  std::map<ir::Id, std::unique_ptr<Layout>> layouts_;  // by file
  std::vector<std::string> summary_;
  std::vector<const ir::Item*> removed_;
  bool has_guess_ = false;
  bool takes_away_ = false;
};

}  // namespace ferry::report
