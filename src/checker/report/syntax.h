// How data and directives are written in C and C++. With rewriter.h, this is all that the rules'
// messages and fixes know of a language or a programming model.
#pragma once

#include <string>
#include <string_view>

#include "checker/ir/directive.h"

namespace ferry::report {

struct Direction {
  bool to_device = false;
  bool to_host = false;

  bool operator==(const Direction&) const = default;
};

// Some data, in the user's names.
struct Data {
  std::string name;
  std::string lower;  // these two are empty for a whole variable or member
  std::string length;
  bool is_call = false;   // `name` is a call such as v.data(), which no clause accepts
  bool is_guess = false;  // a bound had to be written as the number that it is in this run

  bool is_whole() const { return length.empty(); }
};

namespace syntax {

std::string member(std::string_view object, bool through_pointer, std::string_view name);
std::string element(std::string_view array, std::string_view index);
std::string operand(std::string_view expression);  // in parentheses, if a product would need them
std::string subscript(const Data& data);
std::string section(const Data& data);
std::string address(const Data& data);
std::string bytes(const Data& data);

std::string keyword(ir::Model model, ir::Construct construct, Direction direction);
std::string clause(ir::Model model, ir::Construct construct, Direction direction,
                   std::string_view entry);
std::string routine_name(ir::Construct construct, Direction direction, bool finalizes = false);

// A whole line: a directive, or where none can name the data, a runtime call. Empty if neither can.
std::string data_statement(ir::Model model, ir::Construct construct, Direction direction,
                           const Data& data, bool as_call = false, bool finalizes = false);
std::string attachment_call(bool attaches, const Data& data);
std::string deep_copy_call(ir::Construct construct, Direction direction, const Data& root);
std::string wait(ir::Model model, std::string_view queue);

// "+" for `sum += x` or `sum = sum + x`, and so on. Empty if the assignment is no reduction.
std::string reduction_operator(const std::string& name, std::string_view assignment);

}  // namespace syntax
}  // namespace ferry::report
