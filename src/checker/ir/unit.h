// One source file, as a front end hands it over.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/ir/abandoned.h"
#include "checker/ir/directive.h"
#include "checker/ir/node.h"

namespace ferry::ir {

Id id_of(std::string_view name);

// Types serve only to name data in the user's words.
struct Type {
  enum class Kind : std::uint8_t { kOther, kInteger, kPointer, kArray, kRecord, kDescriptor };
  struct Member {
    std::string name;
    std::int64_t offset = 0;
    Id type = 0;
    bool is_public = true;
    bool is_accessor = false;    // `name` is a call, as for the data and size of a container
    bool is_reference = false;   // a pointer whose name stands for what it points at
    bool may_have_gaps = false;  // a Fortran pointer, as against an allocatable
  };

  Kind kind = Kind::kOther;
  std::int64_t size = 0;
  Id element = 0;  // of a pointer, array or descriptor
  std::vector<Member> members;
  std::vector<std::pair<std::int64_t, std::int64_t>> bounds;  // of a Fortran array

  // Of a C or C++ record: its name, and the statement after which that serves at file scope.
  std::string name;
  Span definition;
};

// A descriptor is a pointer that knows the shape of its data. These are the offsets of its words.
namespace descriptor {
inline constexpr std::int64_t kClass = 8;
inline constexpr std::int64_t kElementSize = 16;
inline constexpr std::int64_t kAxes = 24;
inline constexpr std::int64_t kAxisSize = 24;
inline constexpr std::int64_t kLower = 0;  // within an axis
inline constexpr std::int64_t kExtent = 8;
inline constexpr std::int64_t kStride = 16;
}  // namespace descriptor

struct Variable {
  std::string name;  // empty for a temporary
  Id type = 0;
  bool is_reference = false;  // holds the address of what `name` stands for
  bool is_self = false;       // points to the object whose members are in scope
  Span span;
  Span scope;                // where the name can be used; empty for a copy that a directive made
  bool is_optional = false;  // a reference that may be null
  bool is_assumed_size = false;    // a descriptor whose last extent means nothing
  bool is_polymorphic = false;     // in Fortran
  bool is_packed = false;          // stands for the section at `span`, which a call may copy
  bool is_unsaved_local = false;   // in Fortran; no dummy, and no automatic array
  bool is_associate_name = false;  // of a scalar variable
};

struct Global {
  Id id = 0;
  Id unit = 0;
  Variable variable;
  Span declaration;  // the whole statement; in Fortran, one that a `declare` can follow
  std::int64_t size = 0;
  bool is_defined = false;
  bool is_constant = false;
  bool is_exported = false;  // code in other files can name it
  bool on_device = false;    // has a device copy for the whole run
  bool is_linked = false;    // device routines may use it once it is mapped
  Node initializer;          // belongs to Unit::startup
  std::string common_block;  // with its slashes, if it is in one
};

struct Function {
  enum class Origin : std::uint8_t {
    kProgram,
    kLibrary,      // maps nothing, and touches only its arguments
    kHostLibrary,  // likewise, and no device has it
  };

  Id id = 0;
  Id unit = 0;
  std::string name;
  Span span;         // of the name
  Span declaration;  // the whole of it
  Span prototype;    // the first declaration, if that is another one
  Origin origin = Origin::kProgram;
  bool is_entry = false;         // the program starts here
  bool on_device = false;        // this unit compiles it for the device
  bool has_source = false;       // this unit defines it, even if the body was lost
  bool takes_directive = false;  // one can be written before it, unlike a lambda
  bool follows_callers = false;  // is built for the device unasked, if a call there can see it
  bool maps_nothing = false;     // its body was lost, but had no directive
  bool is_indirect = false;      // the device can call it through the host's pointer
  bool is_inline = false;        // every unit that calls it has the body
  bool needs_directive = false;  // device code here can call it only if `on_device`, source or none
  std::uint32_t parameters = 0;  // the first so many variables
  std::vector<Variable> variables;
  std::vector<Directive> directives;
  Node body;  // absent if it is elsewhere, or if part of it was lost

  // In Fortran.
  Id host = 0;            // the function that contains it
  Span heading;           // its first statement
  Span last_declaration;  // which a `routine` directive can follow

  // The named constants that it can see and uses. If this is absent, see Unit::constants.
  std::optional<std::map<std::string, std::int64_t>> constants;
};

// A directive in the source, and why it could not be lowered, if so.
struct Coverage {
  Span span;
  std::string skipped_because;
  bool is_dead = false;          // no code comes of it, as in a template that nothing uses
  bool is_switched_off = false;  // it is dead only in this build, as under an #if
};

// Something that kept code from being checked.
struct Problem {
  Span span;
  std::string message;
  bool costs_file = false;  // as against one function or directive
  std::string remedy;       // such as "define N", if its root cause is known
};

// What libferry is told to do with the blocks behind one member of a type.
struct Policy {
  enum class Kind : std::uint8_t { kSkip, kCreate, kCopyIn, kCopyOut };

  Id type = 0;
  std::string member;
  Kind kind = Kind::kSkip;
};

std::optional<Policy::Kind> policy_named(std::string_view word);

// A virtual function, and a class that has a version of it.
using MethodKey = std::pair<Id, Id>;

struct Unit {
  Id id = 0;  // of its main file
  Model model = Model::kOpenAcc;
  bool shares_memory = false;        // it requires that host and device share memory
  bool shares_heap = false;          // they share what is allocated, as with managed memory
  bool lost_declarations = false;    // a directive outside any function did not parse
  bool has_unread_policies = false;  // it gives libferry some that may hold for any type
  bool infers_mappings = false;      // its compiler works out sections and reductions unasked
  bool has_command = false;          // the build's list of commands has it
  Compiler compiler = Compiler::kAny;
  std::vector<Policy> policies;
  // The values of the macros and other constants that it uses, by where in its main file they are
  // defined. Those from elsewhere are at 0.
  std::map<std::string, std::map<std::uint32_t, std::int64_t>> constants;
  std::map<Id, std::string> files;
  std::map<Id, Type> types;
  std::map<MethodKey, Id> methods;
  std::vector<Global> globals;
  std::vector<Function> functions;
  Function startup;  // holds the temporaries of the globals' initializers
  std::vector<Coverage> coverage;
  std::vector<Problem> problems;
  std::vector<Abandoned> abandoned;
  std::vector<Invocation> invocations;
  std::vector<std::string> assumptions;  // what the front end made up for, in words for the user
  Language language = Language::kC;
  std::uint32_t line_length = 0;  // in Fortran, the last column that counts

  bool may_be_built_by(Compiler one) const { return compiler == one || compiler == Compiler::kAny; }
};

inline MethodKey method_key(Id dynamic_class, Id virtual_function) {
  return {virtual_function, dynamic_class};
}

std::string serialize(const Unit& unit);
Unit deserialize(const std::string& bytes);

}  // namespace ferry::ir
