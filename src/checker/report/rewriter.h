// Builds one fix out of small changes to C and C++ source, touching no other byte.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/ir/unit.h"
#include "checker/report/sources.h"
#include "checker/report/syntax.h"

namespace ferry::report {

class Rewriter {
 public:
  explicit Rewriter(const Sources& sources) : sources_(sources) {}

  // Either part may be left as it is.
  void change_item(const ir::Directive& directive, const ir::Item& item,
                   std::optional<Direction> direction,
                   const std::optional<Data>& range = std::nullopt);
  void replace_entry(const ir::Item& item, const std::vector<Data>& entries);
  void rename_clause(const ir::Directive& directive, const ir::Item& item, const std::string& name);
  void remove_item(const ir::Directive& directive, const ir::Item& item);
  void make_final(const ir::Directive& directive, const ir::Item& item);
  void add_mapping(const ir::Directive& directive, Direction direction, const Data& data);
  void add_clause(const ir::Directive& directive, const std::string& name, const Data& data);
  // Takes the operator from the assignment to `target`, and returns whether that shows one.
  bool add_reduction(const ir::Directive& directive, const std::string& name,
                     const ir::Span& target);

  // These add any header that the line needs. A statement outside a block needs braces as well.
  void insert_before(const ir::Span& statement, const std::string& line, bool needs_braces = false);
  void insert_after(const ir::Span& statement, const std::string& line, bool needs_braces = false);
  void remove_statement(const ir::Span& statement);

  void put_on_device(ir::Model model, const ir::Function& function);
  void put_on_device(ir::Model model, const ir::Global& global);

  // Nothing, if a change was not possible, as within a macro.
  std::optional<Fix> finish(bool is_certain) const;
  void give_up() { has_failed_ = true; }

 private:
  void replace(const ir::Span& span, std::string text);
  void append(const ir::Directive& directive, const std::string& clause);
  void put_before(const ir::Span& statement, const std::string& line);
  void put_after(const ir::Span& statement, const std::string& line);
  void remove_entry(const ir::Item& item);
  void remove_line(const ir::Span& span);
  void include_header_for(const ir::Span& statement, const std::string& line);
  void describe(std::string change);
  void describe_insertion(const std::string& line, const char* where, const ir::Span& span,
                          std::uint32_t offset);
  std::string indentation(const ir::Span& statement, const std::string& line) const;

  const Sources& sources_;
  std::vector<Edit> edits_;
  std::vector<std::string> changes_;
  bool has_failed_ = false;
  bool has_guess_ = false;
};

}  // namespace ferry::report
