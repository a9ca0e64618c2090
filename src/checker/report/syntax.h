// How data and directives are written. With rewriter.h, this is all that the rules' messages and
// fixes know of a language or a programming model.
#pragma once

#include <string>
#include <string_view>
#include <vector>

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
  std::string lower;      // counted from 0
  std::string length;     // in elements
  bool is_call = false;   // `name` is a call such as v.data(), which no clause accepts
  bool is_guess = false;  // a bound had to be written as the number that it is in this run
  ir::Language language = ir::Language::kC;

  // For an array with declared bounds, its first and last subscripts. Empty ones are its own.
  std::vector<std::pair<std::string, std::string>> bounds;

  bool is_whole() const { return length.empty() && bounds.empty(); }
};

namespace syntax {

std::string member(ir::Language language, std::string_view object, bool through_pointer,
                   std::string_view name);

// The length of an array that knows its shape, along an axis counted from 1. With 0, of all of it.
std::string extent(ir::Language language, std::string_view array, std::size_t axis);

std::string first_element(const Data& data);
std::string operand(std::string_view expression);  // in parentheses, if a product would need them
bool can_write_section(const Data& data);  // whether it has the parts that its language needs
std::string subscript(const Data& data);
std::string section(const Data& data);

// What says how much data a runtime call takes, in place of Item::subscript. Empty if nothing can.
std::string extent_in_call(const Data& data);

std::string keyword(ir::Model model, ir::Construct construct, Direction direction);
std::string clause(ir::Model model, ir::Construct construct, Direction direction,
                   std::string_view entry);
std::string routine_name(ir::Construct construct, Direction direction, bool finalizes = false);

// A whole line: a directive, or where none can name the data, a runtime call. Empty if neither can.
std::string data_statement(ir::Model model, ir::Construct construct, Direction direction,
                           const Data& data, bool as_call = false, bool finalizes = false);
std::string attachment_call(bool attaches, const Data& data);
std::string deep_copy_call(ir::Construct construct, Direction direction, const Data& root,
                           const std::vector<std::string>& member_path = {});
std::string wait(ir::Language language, ir::Model model, std::string_view queue);

// "+" if `code` begins with `sum += x` or `sum = sum + x`, and so on. Empty if it is no reduction.
std::string reduction_operator(ir::Language language, const std::string& name,
                               std::string_view code);

// What is wrong with naming an array of unknown size with no section.
struct Unsized {
  std::string message;
  std::string advice;  // another way out, if the language has one
};
Unsized unsized(ir::Language language, std::string_view name, bool copies);

}  // namespace syntax
}  // namespace ferry::report
