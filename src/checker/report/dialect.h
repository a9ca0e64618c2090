// How one language writes data, calls and directives. syntax.h puts these parts together.
#pragma once

#include "checker/report/syntax.h"

namespace ferry::report {

class Dialect {
 public:
  virtual ~Dialect() = default;

  virtual std::string member(std::string_view object, bool through_pointer,
                             std::string_view name) const = 0;
  virtual std::string extent(std::string_view array, std::size_t axis) const = 0;
  virtual std::string first_element(const Data& data) const = 0;
  virtual std::string subscript(const Data& data) const = 0;
  virtual bool can_write_section(const Data& data) const = 0;
  virtual std::string extent_in_call(const Data& data) const = 0;

  virtual std::string directive(ir::Model model, std::string_view words) const = 0;
  virtual std::string runtime_call(std::string_view routine, const Data& data) const = 0;
  virtual std::string library_call(std::string_view routine, const Data& root,
                                   const std::vector<std::string>& member_path) const = 0;
  virtual std::string attachment(bool attaches, const Data& data) const = 0;

  // `code` begins with an assignment to the variable.
  virtual std::string reduction_operator(const std::string& name, std::string_view code) const = 0;

  virtual syntax::Unsized unsized(std::string_view name, bool copies) const = 0;
};

const Dialect& c_dialect();
const Dialect& fortran_dialect();

}  // namespace ferry::report
