#include "checker/report/syntax.h"

#include <fmt/format.h>

#include "checker/report/dialect.h"

namespace ferry::report::syntax {
namespace {

using ir::Construct;
using ir::Language;
using ir::Model;

const Dialect& dialect(Language language) {
  return language == Language::kC ? c_dialect() : fortran_dialect();
}

}  // namespace

std::string member(Language language, std::string_view object, bool through_pointer,
                   std::string_view name) {
  return dialect(language).member(object, through_pointer, name);
}

std::string extent(Language language, std::string_view array, std::size_t axis) {
  return dialect(language).extent(array, axis);
}

std::string first_element(const Data& data) {
  return dialect(data.language).first_element(data);
}

std::string operand(std::string_view expression) {
  int depth = 0;
  for (std::size_t at = 0; at + 1 < expression.size(); ++at) {
    if (expression[at] == '(') ++depth;
    if (expression[at] == ')') --depth;
    if (depth == 0 && expression[at] == ' ' &&
        std::string_view("+-/%").find(expression[at + 1]) != std::string_view::npos) {
      return fmt::format("({})", expression);
    }
  }
  return std::string(expression);
}

std::string subscript(const Data& data) {
  return data.is_whole() ? "" : dialect(data.language).subscript(data);
}

bool can_write_section(const Data& data) {
  return dialect(data.language).can_write_section(data);
}

std::string extent_in_call(const Data& data) {
  return dialect(data.language).extent_in_call(data);
}

std::string section(const Data& data) {
  return data.name + subscript(data);
}

std::string keyword(Model model, Construct construct, Direction direction) {
  const bool is_openacc = model == Model::kOpenAcc;
  if (construct == Construct::kUpdate && is_openacc) return direction.to_host ? "self" : "device";
  if (direction.to_device && direction.to_host) return is_openacc ? "copy" : "tofrom";
  if (direction.to_device) return is_openacc ? "copyin" : "to";
  if (direction.to_host) return is_openacc ? "copyout" : "from";
  if (construct == Construct::kExit) return is_openacc ? "delete" : "release";
  return is_openacc ? "create" : "alloc";
}

std::string clause(Model model, Construct construct, Direction direction, std::string_view entry) {
  const bool is_map = model == Model::kOpenMp && construct != Construct::kUpdate;
  return fmt::format(fmt::runtime(is_map ? "map({}: {})" : "{}({})"),
                     keyword(model, construct, direction), entry);
}

std::string routine_name(Construct construct, Direction direction, bool finalizes) {
  return fmt::format("acc_{}{}{}", construct == Construct::kUpdate ? "update_" : "",
                     keyword(Model::kOpenAcc, construct, direction), finalizes ? "_finalize" : "");
}

std::string data_statement(Model model, Construct construct, Direction direction, const Data& data,
                           bool as_call, bool finalizes) {
  const Dialect& words = dialect(data.language);
  const bool is_openacc = model == Model::kOpenAcc;
  if (is_openacc && (as_call || data.is_call))
    return words.runtime_call(routine_name(construct, direction, finalizes), data);
  if (data.is_call) return {};
  const char* name = construct == Construct::kUpdate  ? "update"
                     : construct == Construct::kEnter ? "enter data"
                     : construct == Construct::kExit  ? "exit data"
                                                      : "data";
  const std::string entry = section(data);
  const std::string usual = clause(model, construct, direction, entry);
  if (is_openacc)
    return words.directive(model,
                           fmt::format("{} {}{}", name, usual, finalizes ? " finalize" : ""));
  return words.directive(
      model,
      fmt::format("target {} {}", name, finalizes ? fmt::format("map(delete: {})", entry) : usual));
}

std::string attachment_call(bool attaches, const Data& data) {
  return dialect(data.language).attachment(attaches, data);
}

std::string deep_copy_call(Construct construct, Direction direction, const Data& root,
                           const std::vector<std::string>& member_path) {
  const std::string name = construct == Construct::kUpdate
                               ? (direction.to_host ? "update_host" : "update_device")
                               : keyword(Model::kOpenAcc, construct, direction);
  return dialect(root.language).library_call("ferry_" + name, root, member_path);
}

std::string wait(Language language, Model model, std::string_view queue) {
  if (model == Model::kOpenMp) return dialect(language).directive(model, "taskwait");
  return dialect(language).directive(model,
                                     queue.empty() ? "wait" : fmt::format("wait({})", queue));
}

std::string reduction_operator(Language language, const std::string& name, std::string_view code) {
  return dialect(language).reduction_operator(name, code);
}

Unsized unsized(Language language, std::string_view name, bool copies) {
  return dialect(language).unsized(name, copies);
}

}  // namespace ferry::report::syntax
