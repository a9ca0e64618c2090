#include "checker/report/syntax.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace ferry::report::syntax {

using ir::Construct;
using ir::Model;

std::string member(std::string_view object, bool through_pointer, std::string_view name) {
  if (object == "this") return std::string(name);
  return fmt::format("{}{}{}", object, through_pointer ? "->" : ".", name);
}

std::string element(std::string_view array, std::string_view index) {
  return fmt::format("{}[{}]", array, index);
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
  return data.is_whole() ? "" : fmt::format("[{}:{}]", data.lower, data.length);
}

std::string section(const Data& data) {
  return data.name + subscript(data);
}

std::string address(const Data& data) {
  if (data.is_whole()) return "&" + data.name;
  return data.lower == "0" ? data.name : "&" + element(data.name, data.lower);
}

std::string bytes(const Data& data) {
  if (data.is_whole()) return "sizeof " + data.name;
  return fmt::format("{}sizeof *{}", data.length == "1" ? "" : operand(data.length) + " * ",
                     data.name);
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
  const bool is_openacc = model == Model::kOpenAcc;
  if (is_openacc && (as_call || data.is_call)) {
    return fmt::format("{}({}, {});", routine_name(construct, direction, finalizes), address(data),
                       bytes(data));
  }
  if (data.is_call) return {};
  const char* name = construct == Construct::kUpdate  ? "update"
                     : construct == Construct::kEnter ? "enter data"
                     : construct == Construct::kExit  ? "exit data"
                                                      : "data";
  const std::string entry = section(data);
  if (is_openacc)
    return fmt::format("#pragma acc {} {}{}", name, clause(model, construct, direction, entry),
                       finalizes ? " finalize" : "");
  return fmt::format("#pragma omp target {} {}", name,
                     finalizes ? fmt::format("map(delete: {})", entry)
                               : clause(model, construct, direction, entry));
}

std::string attachment_call(bool attaches, const Data& data) {
  return fmt::format("acc_{}((void **)&{});", attaches ? "attach" : "detach", data.name);
}

std::string deep_copy_call(Construct construct, Direction direction, const Data& root) {
  const std::string name = construct == Construct::kUpdate
                               ? (direction.to_host ? "update_host" : "update_device")
                               : keyword(Model::kOpenAcc, construct, direction);
  return fmt::format("ferry_{}({});", name, address(root));
}

std::string wait(Model model, std::string_view queue) {
  if (model == Model::kOpenMp) return "#pragma omp taskwait";
  return queue.empty() ? "#pragma acc wait" : fmt::format("#pragma acc wait({})", queue);
}

std::string reduction_operator(const std::string& name, std::string_view assignment) {
  std::string text(assignment);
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

}  // namespace ferry::report::syntax
