// All is in lower case here. FortranLayout gives it the case of the file that it goes into.
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "checker/report/dialect.h"

namespace ferry::report {
namespace {

using llvm::StringRef;

class FortranDialect : public Dialect {
 public:
  std::string member(std::string_view object, bool /*through_pointer*/,
                     std::string_view name) const override {
    return fmt::format("{}%{}", object, name);
  }

  std::string extent(std::string_view array, std::size_t axis) const override {
    return axis == 0 ? fmt::format("size({})", array) : fmt::format("size({}, {})", array, axis);
  }

  std::string first_element(const Data& data) const override {
    std::vector<std::string> subscripts;
    for (const auto& [axis, bounds] : llvm::enumerate(data.bounds))
      subscripts.push_back(bounds.first.empty() ? fmt::format("lbound({}, {})", data.name, axis + 1)
                                                : bounds.first);
    return fmt::format("{}({})", data.name, llvm::join(subscripts, ", "));
  }

  std::string subscript(const Data& data) const override {
    std::vector<std::string> ranges;
    ranges.reserve(data.bounds.size());
    for (const auto& [first, last] : data.bounds)
      ranges.push_back(fmt::format("{}:{}", first, last));
    return fmt::format("({})", llvm::join(ranges, ", "));
  }

  bool can_write_section(const Data& data) const override { return !data.bounds.empty(); }
  std::string extent_in_call(const Data& data) const override { return subscript(data); }

  std::string directive(ir::Model model, std::string_view words) const override {
    return fmt::format("!${} {}", model == ir::Model::kOpenAcc ? "acc" : "omp", words);
  }

  std::string runtime_call(std::string_view routine, const Data& data) const override {
    return fmt::format("call {}({})", routine, syntax::section(data));
  }

  std::string library_call(std::string_view routine, const Data& root,
                           const std::vector<std::string>& member_path) const override {
    if (member_path.empty()) return fmt::format("call {}({})", routine, root.name);
    return fmt::format("call {}({}, '{}')", routine, root.name, fmt::join(member_path, "%"));
  }

  // Not every compiler has acc_attach for Fortran.
  std::string attachment(bool attaches, const Data& data) const override {
    return fmt::format("!$acc {}({})", attaches ? "enter data attach" : "exit data detach",
                       data.name);
  }

  std::string reduction_operator(const std::string& name, std::string_view code) const override {
    std::string packed = StringRef(code.substr(0, code.find_first_of("\n;!"))).lower();
    std::erase_if(packed, llvm::isSpace);
    const std::string variable = StringRef(name).lower();
    StringRef value = packed;
    if (!value.consume_front(variable + "=")) return {};
    if (value.starts_with(variable + "-")) return "+";
    for (std::string operation : {"+", "*", ".or.", ".and."}) {
      if (value.starts_with(variable + operation) || value.ends_with(operation + variable))
        return operation;
    }
    for (std::string function : {"max", "min", "ior", "iand", "ieor"}) {
      if (value.starts_with(function + "(") &&
          (value.contains("(" + variable + ",") || value.ends_with("," + variable + ")")))
        return function;
    }
    return {};
  }

  syntax::Unsized unsized(std::string_view name, bool copies) const override {
    return {
        fmt::format("'{}' is an assumed-size array, so nothing says how many of its elements to {}",
                    name, copies ? "copy" : "map"),
        "an assumed-shape dummy, declared with ':', would carry its own bounds"};
  }
};

}  // namespace

const Dialect& fortran_dialect() {
  static const FortranDialect dialect;
  return dialect;
}

}  // namespace ferry::report
