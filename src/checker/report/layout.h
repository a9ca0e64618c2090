// How lines and lists are laid out in one language's source: where a new line goes, how it is
// indented, and what has to go along with it.
#pragma once

#include <memory>
#include <vector>

#include "checker/ir/program.h"
#include "checker/report/sources.h"

namespace ferry::report {

// The changes that make up one fix.
struct Changes {
  const Sources& sources;
  const ir::Program* program = nullptr;  // without it, every file is C
  std::vector<Edit> edits;
  bool has_failed = false;

  void replace(const ir::Span& span, std::string text);
};

// A declarative directive, and the statement beside which it goes.
struct Declaration {
  ir::Span statement;
  std::string before;
  std::string after;
};

class Layout {
 public:
  explicit Layout(Changes& changes) : changes_(changes) {}
  virtual ~Layout() = default;

  // With `needs_block`, the statement stands where there is room for only one.
  virtual void put_before(const ir::Span& statement, const std::string& line, bool needs_block) = 0;
  virtual void put_after(const ir::Span& statement, const std::string& line, bool needs_block) = 0;
  virtual void close_region(const ir::Span& statement, ir::Model model) = 0;
  virtual void provide_for(const ir::Span& statement, const std::string& line) = 0;  // a call in it
  virtual void remove_entry(const ir::Span& entry) = 0;
  virtual void remove_clause(const ir::Span& clause) = 0;
  virtual void remove_line(const ir::Span& span) = 0;

  // With no statement, the thing needs nothing here.
  virtual Declaration for_device(ir::Model model, const ir::Function& function) = 0;
  virtual Declaration for_device(ir::Model model, const ir::Global& global) = 0;

  // New code, in the letter case of the file.
  virtual std::string styled(ir::Id /*file*/, const std::string& code) const { return code; }

  // Gives the file's edits their final form.
  virtual std::vector<Edit> tidy(std::vector<Edit> edits) { return edits; }

 protected:
  const Sources& sources() const { return changes_.sources; }

  Changes& changes_;
};

std::unique_ptr<Layout> c_layout(Changes& changes);
std::unique_ptr<Layout> fortran_layout(Changes& changes, const ir::Unit& unit);

}  // namespace ferry::report
