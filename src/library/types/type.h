// A type of the user's program: its members, to name things, and its links, to follow them.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ferry {

struct Type;

struct Member {
  std::string name;  // empty for a base class or an anonymous member
  size_t offset;
  const Type* type;
  bool is_parent = false;  // a Fortran type's parent, which has a name but is searched too
};

// A place in an object that needs more than copying.
struct Link {
  enum class Kind : uint8_t {
    kPointer,
    kVectorBegin,   // the elements end at the pointer that lies `extra` bytes further on
    kVectorCursor,  // points into the block of the kVectorBegin `extra` bytes before it
    kPolymorphic,   // a Fortran class, whose type table is named `extra` bytes further on
    kHandle,        // means something to a host library only
    kOwnerCounts,   // points at `extra` bytes of reference counts, which the host goes on changing
    kHostState,     // `extra` bytes in place, such as a stream, which the host goes on changing
  };

  size_t offset = 0;
  const Type* target = nullptr;
  Kind kind = Kind::kPointer;
  bool in_union = false;
  bool may_be_handle = false;  // it is one if the program does not define its target
  uint8_t rank = 0;            // of a Fortran array, whose descriptor begins with the pointer
  bool may_be_strided = false;
  bool may_be_end = false;  // its name suggests that it points one past an array
  size_t extra = 0;

  bool is_allocatable() const { return rank > 0 && !may_be_strided; }
  bool is_followed() const {
    return kind == Kind::kPointer || kind == Kind::kVectorBegin || kind == Kind::kPolymorphic;
  }
};

// An array inside an object that is too long to list its links one by one.
struct InnerArray {
  size_t offset = 0;
  size_t count = 0;
  const Type* element = nullptr;
};

struct Type {
  enum class Kind : uint8_t { kScalar, kVoid, kPointer, kArray, kRecord, kDeclared };

  Kind kind = Kind::kScalar;
  uint32_t id = 0;
  std::string name;
  size_t size = 0;
  bool is_fortran = false;
  bool is_polymorphic = false;  // in C++: it begins with a pointer to a virtual table

  std::vector<Member> members;    // of a record
  const Type* element = nullptr;  // of an array
  size_t count = 0;               // of an array; zero if it is flexible

  std::vector<Link> links;
  std::vector<InnerArray> inner_arrays;
  InnerArray tail;           // a last member that may run on to the end of the block
  bool is_flexible = false;  // it has a flexible array member, so it forms no arrays
  std::string why_unusable;  // set if some of its pointers cannot be known

  // Of a declared type, once it has been searched for.
  mutable std::atomic<const Type*> definition = nullptr;

  bool has_links() const {
    return !links.empty() || !inner_arrays.empty() || tail.element || !why_unusable.empty();
  }
  bool is_character() const { return kind == Kind::kScalar && name.find("char") != name.npos; }
};

// Each compilation unit has its own description of a type, so addresses do not tell.
bool same_type(const Type& a, const Type& b);

// Whether an object of the type has a `part` at this offset.
bool has_part(const Type& type, size_t offset, const Type& part);
// The same, but not as an element of an array.
bool has_member_at(const Type& type, size_t offset, const Type& part);
bool has_part_anywhere(const Type& type, const Type& part);

// Names the pointer at this offset, as in ".inflow.rows[2]" or "%inflow%rows(3)".
std::string name_slot(const Type& type, size_t offset);

// Spells the index of an element. A Fortran one is counted from one.
std::string name_index(const Type& type, ptrdiff_t index);

// Looks in base classes and anonymous members too. The member's type is null if there is none.
Member find_member(const Type& type, std::string_view name);

// The names that find_member finds, for a message.
std::string list_members(const Type& type);

}  // namespace ferry
