// What a directive, a runtime call or a libferry call does to the device's data. The front end
// has already applied the programming model's rules, so implicit mappings are items like any other.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "checker/ir/node.h"

namespace ferry::ir {

// How a directive is spelled. Only the text of messages and fixes depends on it.
enum class Model : std::uint8_t { kOpenAcc, kOpenMp };
inline constexpr std::array kModelNames{"acc", "omp"};  // as settings spell them

enum class Language : std::uint8_t { kC, kFreeFortran, kFixedFortran };  // kC is C++ too

enum class Compiler : std::uint8_t { kAny, kGcc, kClang, kNvhpc, kCray, kAmd, kIntel };
// As settings spell them, from kGcc on.
inline constexpr std::array kCompilerNames{"gcc", "clang", "nvhpc", "cray", "amd", "intel"};

enum class Action : std::uint8_t {
  kMap,      // counts a reference up on entry and down on exit, and copies at zero
  kUpdate,   // copies
  kAttach,   // attaches `holder` on entry and detaches it on exit
  kPrivate,  // `variable` stands for the data in the body; with `to_device` it starts as a copy
  kLookUp,   // `variable` holds `address` as the device sees it, if that data is present
  kTrusted,  // `variable` holds `address`, which the user says is a device address
};

enum class Shape : std::uint8_t {
  kWhole,    // a variable or member
  kSection,  // some elements
  kPointer,  // a pointer with no section; `pointee` is its value
  kGraph,    // everything that can be reached from `address`
};

// One dimension of a Fortran array.
struct Axis {
  Node lower;
  Node extent;  // absent for the last of an assumed-size array
  Node stride;  // in bytes
};

// One entry of a clause.
struct Item {
  Action action = Action::kMap;
  Shape shape = Shape::kWhole;
  bool to_device = false;
  bool to_host = false;
  bool always = false;                // copies whatever the reference count
  bool zeroed = false;                // a new device copy is filled with zeros
  bool must_be_present = false;       // absent data is an error
  bool only_if_present = false;       // absent data is left alone
  bool finalize = false;              // the dynamic count drops to zero
  bool implicit = false;              // the user did not write it
  bool was_asked_for = false;         // implicit, but chosen by a clause that sets the default
  bool keeps_attached = false;        // a copy leaves attached pointers as they are
  bool maps_holder = false;           // the pointer `holder` is mapped too, if it is absent
  bool looks_up = false;              // kPrivate: a pointer's copy gets the device address
  bool indirect = false;              // kPrivate: `variable` points to the copy
  bool private_to_iteration = false;  // kPrivate: compilers give every iteration its own
  bool provisional = false;  // only some compilers map it, so a written clause may still copy it

  Node address;
  Node bytes;
  Node lower;    // how many bytes a section starts after element 0
  Node holder;   // the address of the pointer that leads to the data, if there is one
  Node pointee;  // see Shape::kPointer
  std::int64_t variable = -1;
  std::int64_t descriptor_size = 0;  // if `holder` begins a descriptor, which is mapped as a whole
  std::vector<std::string> members;  // kGraph: only these; empty for all

  // How the user wrote it.
  std::string name;               // without the section
  Id type = 0;                    // of one element
  std::int64_t element_size = 1;  // what the first subscript of the section counts; 0 if it varies
  std::int64_t array_size = 0;    // of the member array of which it is a section, if it is one
  std::vector<Axis> axes;         // of the whole array, in Fortran
  Span span;
  Span subscript;  // the section's first brackets, or the size argument of a call
  Span clause;
  Span keyword;  // the word that gives the direction; empty where that word would go
  bool alone_in_clause = true;
};

enum class Construct : std::uint8_t {
  kRegion,  // items hold for the body, which runs where the directive does
  kKernel,  // likewise, and the body runs on the device
  kEnter,
  kExit,
  kUpdate,
  kWait,
};

struct Directive {
  Construct construct = Construct::kRegion;
  Model model = Model::kOpenAcc;
  bool is_call = false;  // written as a function call
  bool takes_firstprivate = true;
  bool one_count = false;  // regions and enter or exit share one reference count
  Span span;               // without the body
  Span extent;             // with the body
  std::vector<Item> items;
  std::vector<std::string> constant_arrays;  // the Fortran parameters that a kernel looks into
  Node device;                               // which one, if it says
  Node condition;  // if false, nothing is mapped and the body runs on the host

  Node selects_host;        // if given, whether later directives use the host as their device
  bool shuts_down = false;  // every mapping ends, and nothing is copied back

  // Work is ordered after earlier work with which it shares a queue. A queue is any value.
  bool asynchronous = false;
  std::vector<Node> queues;
  std::vector<Node> awaited;
  bool awaits_all = false;
};

}  // namespace ferry::ir
