#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "checker/report/dialect.h"

namespace ferry::report {
namespace {

class CDialect : public Dialect {
 public:
  std::string member(std::string_view object, bool through_pointer,
                     std::string_view name) const override {
    if (object == "this") return std::string(name);
    return fmt::format("{}{}{}", object, through_pointer ? "->" : ".", name);
  }

  std::string extent(std::string_view array, std::size_t /*axis*/) const override {
    return fmt::format("std::size({})", array);
  }

  std::string first_element(const Data& data) const override {
    return fmt::format("{}[{}]", data.name, data.lower);
  }

  std::string subscript(const Data& data) const override {
    return fmt::format("[{}:{}]", data.lower, data.length);
  }

  bool can_write_section(const Data& data) const override {
    return !data.lower.empty() && !data.length.empty();
  }

  std::string extent_in_call(const Data& data) const override {
    return data.lower == "0" ? bytes(data) : "";
  }

  std::string directive(ir::Model model, std::string_view words) const override {
    return fmt::format("#pragma {} {}", model == ir::Model::kOpenAcc ? "acc" : "omp", words);
  }

  std::string runtime_call(std::string_view routine, const Data& data) const override {
    return fmt::format("{}({}, {});", routine, address(data), bytes(data));
  }

  std::string library_call(std::string_view routine, const Data& root,
                           const std::vector<std::string>& member_path) const override {
    if (member_path.empty()) return fmt::format("{}({});", routine, address(root));
    return fmt::format("{}({}, \"{}\");", routine, address(root), fmt::join(member_path, "."));
  }

  std::string attachment(bool attaches, const Data& data) const override {
    return fmt::format("acc_{}((void **)&{});", attaches ? "attach" : "detach", data.name);
  }

  std::string reduction_operator(const std::string& name, std::string_view code) const override {
    std::string text(code.substr(0, code.find(';')));
    std::erase_if(text, llvm::isSpace);
    const auto has_form = [&](std::initializer_list<std::string> forms) {
      return std::ranges::any_of(forms,
                                 [&](const std::string& form) { return text.starts_with(form); });
    };
    if (has_form({name + "+=", name + "-=", name + "++", "++" + name, name + "=" + name + "+"}))
      return "+";
    if (has_form({name + "*="})) return "*";
    if (has_form({name + "|="})) return "|";
    for (const char* function : {"max", "min"}) {
      if (has_form({fmt::format("{0}=f{1}({0},", name, function),
                    fmt::format("{0}=std::{1}({0},", name, function)}))
        return function;
    }
    return {};
  }

  syntax::Unsized unsized(std::string_view name, bool copies) const override {
    return {fmt::format("'{}' is a pointer, so this {} its address and none of its elements", name,
                        copies ? "copies" : "maps")};
  }

 private:
  static std::string bytes(const Data& data) {
    if (data.is_whole()) return "sizeof " + data.name;
    return fmt::format("{}sizeof *{}",
                       data.length == "1" ? "" : syntax::operand(data.length) + " * ", data.name);
  }

  std::string address(const Data& data) const {
    if (data.is_whole()) return "&" + data.name;
    return data.lower == "0" ? data.name : "&" + first_element(data);
  }
};

}  // namespace

const Dialect& c_dialect() {
  static const CDialect dialect;
  return dialect;
}

}  // namespace ferry::report
