// A plain copy of Flang's parse tree and symbols. Flang's headers take minutes to compile, so only
// the files in parser/ include them, and everything else works on this copy. It is C++17, as they are.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ferry::frontend::fortran {

// Some bytes of one of ParsedFile::files.
struct Stretch {
  int file = -1;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  bool in_macro = false;

  explicit operator bool() const { return file >= 0; }
  bool contains(const Stretch& other) const {
    return file == other.file && begin <= other.begin && other.end <= end;
  }
};

struct Symbol;

struct DerivedType {
  std::string name;                       // with the scopes around it
  std::vector<const Symbol*> components;  // the parent, if it has one, is the first
  std::vector<const Symbol*> bindings;    // inherited ones too
  const Symbol* finalizer = nullptr;      // for scalars
};

struct DataType {
  enum class Category { kUnknown, kInteger, kLogical, kReal, kCharacter, kAddress, kDerived };

  Category category = Category::kUnknown;
  std::int64_t size = 0;  // 0 for a derived type, and if it is not a constant
  const DerivedType* derived = nullptr;
  bool is_polymorphic = false;
};

struct Symbol {
  enum class Kind {
    kOther,
    kVariable,   // or a component
    kConstant,   // a parameter
    kAssociate,  // a name that a construct gives to its selector
    kProcedure,
    kProcedurePointer,  // or a dummy procedure
    kStatementFunction,
    kIntrinsic,
    kBinding,
    kGroup,  // a namelist or common block
  };
  enum class Shape { kExplicit, kAssumedSize, kAssumedShape, kDeferred, kAssumedRank };
  enum class Intent { kUnknown, kIn, kOut, kInOut };
  struct Bounds {
    std::optional<std::int64_t> lower;  // if it is a constant
    std::optional<std::int64_t> upper;
  };

  Kind kind = Kind::kOther;
  std::string name;       // in lower case
  std::string link_name;  // the same in every file; empty for a local variable
  std::string module;     // that declares it, if one does
  Stretch declared_at;    // empty if that is in another source
  DataType type;
  Shape shape = Shape::kExplicit;
  std::vector<Bounds> bounds;
  Intent intent = Intent::kUnknown;
  std::optional<std::int64_t> value;  // a scalar integer's or logical's constant or initial value

  bool is_allocatable = false;
  bool is_pointer = false;
  bool is_dummy = false;
  bool is_optional = false;
  bool is_value = false;
  bool is_private = false;
  bool is_parent = false;  // the component that stands for the parent type
  bool is_initialized = false;
  bool is_implicit = false;  // nothing declares it
  bool is_overlaid = false;  // shares its storage, by `equivalence` or a Cray pointer
  bool is_in_block = false;  // belongs to a `block`, or to another construct
  bool is_in_common = false;
  bool has_save_attribute = false;
  bool is_elemental = false;
  bool is_internal = false;
  bool has_interface = false;

  std::vector<const Symbol*> members;  // dummies, with null for `*`, or what a group holds
  const Symbol* result = nullptr;
  const Symbol* cray_pointer = nullptr;  // the integer that holds its address
  const Symbol* procedure = nullptr;     // that a binding names
  int passed_object = -1;                // which dummy takes it
};

// One node of Flang's parse tree. Those that only choose between alternatives are left out.
struct Tree {
  std::string_view kind;  // the name of Flang's class, such as "DoConstruct" or "Expr::Add"
  Stretch where;
  std::string text;  // of a name, string, clause, modifier or directive's name
  std::vector<Tree> children;
  const Symbol* symbol = nullptr;        // what it names, calls or defines
  std::optional<std::int64_t> constant;  // an expression's value, or a label
  DataType type;                         // of an expression
  int rank = 0;
  std::vector<std::pair<std::string, const Symbol*>> variables;  // of a program unit, by local name

  bool is(std::string_view wanted) const { return kind == wanted; }
  const Tree& operator[](std::size_t index) const { return children.at(index); }

  // The first child, or the first descendant, of a kind.
  const Tree* child(std::string_view wanted) const;
  const Tree* find(std::string_view wanted) const;

  std::vector<const Tree*> all(std::string_view wanted) const;  // children

  // Descendants, without looking inside those that it finds.
  std::vector<const Tree*> find_all(std::string_view wanted) const;
};

struct Complaint {
  Stretch where;
  std::string message;
};

struct ParsedFile {
  std::vector<std::string> files;  // paths, as Flang opened them
  std::vector<Complaint> errors;
  std::optional<Tree> program;
  bool is_resolved = false;  // its names have symbols
  std::deque<Symbol> symbols;
  std::deque<DerivedType> types;
};

}  // namespace ferry::frontend::fortran
