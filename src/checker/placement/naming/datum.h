// What one directive or call moves, and how that is written at a site.
#pragma once

#include "checker/placement/naming/guard.h"
#include "checker/placement/naming/names.h"
#include "checker/placement/usage/groups.h"

namespace ferry::placement {

// How a statement names the root of a graph.
struct Root {
  ir::Id type = 0;  // of one element, if it is an array
  bool is_fortran = false;
  std::size_t rank = 0;  // in Fortran
};

// The values of the subscript `i` in a path: a range, or a list of integers of `index_size` bytes.
struct Elements {
  Polynomial first;  // subscript, or the list's address
  Polynomial count;
  std::int64_t index_size = 0;
  std::vector<Polynomial> rounds;  // of the host's loops; with none, `i` may be anything
};

struct Datum {
  enum class Form : std::uint8_t {
    kWhole,        // all of the block that `base` leads into
    kSection,      // the bytes of `hull`
    kMember,       // likewise, and they are one member of a struct that holds links
    kGraph,        // all that the root `base` leads to
    kGraphMember,  // the `members` of that graph
    kElements,     // likewise, but only some of their `elements`
    kLabel,        // no bytes, but a name by which to find the block, as to unmap it
  };

  Form form = Form::kWhole;
  SymbolId base = 0;
  std::optional<Hull> hull;
  Targets targets;
  std::int64_t size = kFar;
  ObjectSet objects;  // the tracked ones among the targets
  std::vector<std::string> members;
  ir::Id root_type = 0;    // from which those are counted
  ObjectSet wholly_moved;  // the objects of which they take in every block
  Elements elements;
  std::optional<Region> region;  // the same bytes as the hull, by the loops that it comes from

  bool is_of_members() const { return form == Form::kGraphMember || form == Form::kElements; }
  bool is_of_graph() const { return form == Form::kGraph || is_of_members(); }
};

struct Spelling {
  std::string name;
  std::string subscript;
  std::vector<std::string> members;  // for libferry
  std::string elements;              // the arguments that pick some of them
  std::string length;                // if it is a vector's elements
  Guard guard;
  Route route;
  ir::Id type = 0;           // of the data, or of one element
  std::size_t rank = 0;      // of a root in Fortran
  bool needs_alias = false;  // no clause takes the name, so a local pointer stands for it
  bool is_pointer = false;
  bool may_be_empty = false;     // so that nothing is mapped under its name
  bool may_fault = false;        // see Name
  bool has_subscript = false;    // in its name
  bool leaks_pointer = false;    // if a directive maps it, so it takes a call
  bool is_loose_member = false;  // its struct is not mapped with it, as GCC expects in a directive

  std::string text() const { return name + subscript; }
};

// Nothing, if the datum cannot be written there.
std::optional<Spelling> spell(const Datum& datum, const Group& group, const Usage& usage,
                              const Names& names);

// The section of all of a pointer's block, such as "[0:n]".
std::optional<std::string> whole_section(const Polynomial& pointer, std::int64_t element_size,
                                         const Usage& usage, const Names& names);

// What a directive has to test before it names all of that block. `name` is the pointer's.
// Nothing, if that cannot be written.
std::optional<Guard> guard_of_block(const std::string& name, const Polynomial& pointer,
                                    std::int64_t element_size, const Usage& usage,
                                    const Names& names);

bool is_void(const ir::Type& type);

// Opens the symbols that keep the bytes from dividing, as in `bytes = n * sizeof(double)`.
std::optional<Polynomial> in_elements(Polynomial bytes, std::int64_t size, const Symbols& symbols);

}  // namespace ferry::placement
