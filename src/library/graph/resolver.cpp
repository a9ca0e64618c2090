#include "graph/resolver.h"

#include "graph/suspicion.h"
#include "heap/heap.h"
#include "support/error.h"
#include "types/class_name.h"
#include "types/fortran.h"

namespace ferry {
namespace {

size_t element_size(const Type& type) {
  return std::max<size_t>(type.size, 1);
}

size_t least_size(const Type& type) {
  return type.is_flexible ? type.members.back().offset : type.size;
}

// Leftover values in uninitialised members can land in any block. Many fail this test.
bool fits(Range block, Address pointer, const Type& type) {
  if (pointer == block.end) return block.size() >= type.size;
  return block.end - pointer >= least_size(type);
}

// A stack variable's type is known, so a stale address is not mistaken for a link to it.
bool agrees(const Variable& variable, Address pointer, const Type& type) {
  if (!variable.type) return true;
  const Address object = pointer == variable.extent.end ? pointer - type.size : pointer;
  return has_part(*variable.type, object - variable.extent.start, type);
}

Block block_of(const Variable& variable) {
  return {variable.extent,
          variable.is_constant ? Block::Storage::kConstant : Block::Storage::kFixed};
}

// All the places in the block that lie a whole number of strides from the pointer.
Objects array_around(Address pointer, const Type& type, size_t stride, const Block& block) {
  const Address first = block.room.start + (pointer - block.room.start) % stride;
  const size_t room = block.room.end - first;
  const size_t count = room < type.size ? 0 : (room - element_size(type)) / stride + 1;
  return {&type, first, room == 0 ? 0 : count, stride, block.extent};
}

// A Fortran pointer may name one component of each element of an array of a larger type.
size_t stride_of(Address slot, const Link& link, const Type& type, Range block) {
  const bool has_span = link.may_be_strided && link.kind != Link::Kind::kPolymorphic;
  const size_t span = has_span ? fortran::read<fortran::Descriptor>(slot).span : 0;
  return span > type.size && span <= block.size() ? span : element_size(type);
}

// A block is taken for an array of the pointer's type wherever it could be one.
Objects objects_around(Address pointer, const Type& type, const Block& block) {
  if (!type.is_flexible) return array_around(pointer, type, element_size(type), block);
  const bool is_whole =
      block.room.contains(Range{pointer, pointer + std::max<size_t>(least_size(type), 1)});
  return {&type, pointer, is_whole ? 1U : 0U, element_size(type), block.extent};
}

void require_usable(const Type& type, Address slot) {
  if (!type.why_unusable.empty()) throw Error(FERRY_ERROR_TYPE, type.why_unusable, {.slot = slot});
}

}  // namespace

Objects Objects::inner(size_t index, const InnerArray& array) const {
  return {array.element, at(index) + array.offset, array.count, array.element->size, block};
}

std::optional<Objects> Objects::tail() const {
  const Address start = first + type->tail.offset;
  if (!type->tail.element || count == 0 || start > block.end) return {};
  // Many such objects may lie in one block. They all get one answer, which is scanned once.
  const Type& element = *type->tail.element;
  if (first != block.start) return array_around(start, element, element.size, Block{block});
  Objects elements = inner(0, type->tail);
  elements.count = (block.end - start) / elements.stride;
  return elements;
}

Root Resolver::find_root(Address address, const Type& declared_type, size_t known_size) {
  const Type& type = usable(declared_type, 0);
  std::optional<Block> block = find_block(address, type, false);
  // The user says what the root is, even if it was declared as something else.
  const Variable holder = block ? Variable{} : find_variable(address, type);
  if (!holder.extent.empty() && fits(holder.extent, address, type)) block = block_of(holder);
  if (!block && !heap::find(address).empty()) {
    throw Error(FERRY_ERROR_ARGUMENT, "the root's block is too small for a '" + title(type) +
                                          "' of " + std::to_string(type.size) +
                                          " bytes. Check its malloc");
  }
  if (!block) {
    if (known_size == 0 && type.kind != Type::Kind::kRecord) {
      throw Error(FERRY_ERROR_ARGUMENT,
                  "the root points at no live allocation, global or stack variable, so its length "
                  "is unknown. Take it from malloc or new, and do not free it before");
    }
    const Variable root{.extent = {address, address + (known_size ? known_size : type.size)}};
    variables_.emplace(root.extent.end, root);
    block = block_of(root);
  }
  return {address, target_in(*block, address, type, 0)};
}

std::optional<Target> Resolver::follow(Address slot, const Link& link) {
  const Address pointer = link.is_followed() ? read_slot(slot) : 0;
  const Type* target = pointer != 0 ? type_behind(slot, link) : nullptr;
  if (!target) return {};
  const Type& type = *target;
  if (type.placement != Type::Placement::kAnywhere) return find_nodes(pointer, type, slot);
  const std::optional<Block> block =
      find_block(pointer, type, link.may_be_end && link.kind == Link::Kind::kPointer);
  if (!block) {
    refuse_automatic_array(slot, link, type);
    return {};
  }
  require_usable(type, slot);
  if (link.rank > 0) {
    const size_t stride = stride_of(slot, link, type, block->extent);
    return Target{.block = *block,
                  .objects = array_around(pointer, type, stride, *block),
                  .is_suspect = is_suspect(slot, link, type, block->room)};
  }
  if (link.kind != Link::Kind::kVectorBegin) {
    Target found = target_in(*block, pointer, type, slot);
    // An object that names its own class needs no other proof, and a constant takes no harm.
    const bool is_vouched_for = found.objects.type != &type || link.kind != Link::Kind::kPointer ||
                                block->storage == Block::Storage::kConstant;
    found.may_be_offset =
        pointer == block->extent.end && !link.may_be_end && lies_before_a_block(pointer, type);
    found.is_suspect = !is_vouched_for && is_suspect(slot, link, type, block->room);
    return found;
  }
  const Address end = read_slot(slot + link.extra);
  if (end < pointer || end > block->extent.end) return {};
  const size_t size = element_size(type);
  return Target{*block, {&type, pointer, (end - pointer) / size, size, block->extent}};
}

std::optional<Block> Resolver::block_holding(Range section, const Type& type) {
  if (const Range allocation = heap::find(section.start); !allocation.empty())
    return {{allocation}};
  const Variable variable = find_variable(section.start, type);
  if (!variable.extent.empty()) return block_of(variable);
  if (const Range named = named_->find(section.start); !named.empty()) return block_of({named});
  const bool is_automatic = is_on_stack(section.start) && is_on_stack(section.end - 1);
  return is_automatic ? std::optional(block_of({section})) : std::nullopt;
}

const Type& Resolver::usable(const Type& type, Address slot) const {
  const Type& definition = program_->complete(type);
  require_usable(definition, slot);
  return definition;
}

const std::vector<const Type*>& Resolver::containers_of(const Type& part) {
  const auto [entry, is_new] = containers_.try_emplace(&part);
  if (is_new) entry->second = program_->containers_of(part);
  return entry->second;
}

std::optional<Target> Resolver::find_nodes(Address pointer, const Type& type, Address slot) {
  const Range allocation = heap::find(pointer);
  const Variable variable = allocation.empty() ? find_variable(pointer, type) : Variable{};
  if (allocation.empty() && variable.extent.empty()) return {};
  require_usable(type, slot);
  const Block block = allocation.empty() ? block_of(variable) : Block{allocation};
  size_t count = pointer == allocation.start ? allocation.size() / element_size(type) : 0;
  if (type.placement == Type::Placement::kUnknown) count = 0;
  if (type.placement == Type::Placement::kOneToABlock) {
    // A node may end in padding and a hash.
    count = count > 0 && allocation.size() - type.size < 2 * kPointerSize ? 1 : 0;
  }
  return Target{block, {&type, pointer, count, element_size(type), block.extent}};
}

Target Resolver::as_real_object(const Target& declared, Address slot) {
  const Objects& object = declared.objects;
  Target real = target_in(declared.block, object.first, *object.type, slot);
  if (real.objects.type == object.type) return declared;
  real.objects.first = object.first - real.base_offset;
  real.objects.count = 1;
  real.bias = declared.bias;
  return real;
}

// An object with virtual functions says what it really is.
Target Resolver::target_in(Block block, Address pointer, const Type& type, Address slot) {
  const Target as_declared{block, objects_around(pointer, type, block)};
  if (!type.is_polymorphic || !block.room.contains(Range{pointer, pointer + kPointerSize}))
    return as_declared;
  const auto [entry, is_new] = dynamic_types_.try_emplace(read_slot(pointer));
  if (is_new) entry->second = program_->dynamic_type(entry->first);
  const std::optional<DynamicType>& real = entry->second;
  if (!real || (real->type && same_type(*real->type, type))) return as_declared;
  if (!real->type) {
    if (block.extent.size() == type.size ||
        bare_class_name(real->name) == bare_class_name(type.name))
      return as_declared;
    throw Error(FERRY_ERROR_TYPE,
                "the object is a '" + real->name +
                    "', which has no debug information. Compile "
                    "the file that defines it with -g, and add -fstandalone-debug for Clang",
                {.slot = slot});
  }
  const Address whole = pointer - real->base_offset;
  if (!block.room.contains(Range{whole, whole + real->type->size})) return as_declared;
  require_usable(*real->type, slot);
  return {block, objects_around(whole, *real->type, block), real->base_offset};
}

// Null for a pointer that is not to be followed. Only a live one costs a search for its type.
const Type* Resolver::type_behind(Address slot, const Link& link) {
  const bool is_polymorphic = link.kind == Link::Kind::kPolymorphic;
  if (!is_polymorphic && link.target->kind != Type::Kind::kDeclared) return link.target;
  const Address pointer = read_slot(slot);
  if (heap::find(pointer).empty() && named_->find(pointer).empty() &&
      find_variable(pointer, *link.target).extent.empty()) {
    return nullptr;
  }
  if (!is_polymorphic) {
    const Type& type = target_of(link);
    const bool is_handle =
        type.kind == Type::Kind::kDeclared && (link.may_be_handle || link.in_union);
    return is_handle ? nullptr : &type;
  }
  const Address table = read_slot(slot + link.extra);
  const Type*& type = fortran_types_[table];
  if (!type) type = program_->fortran_type(table);
  if (type) return type;
  throw Error(FERRY_ERROR_DEBUG_INFO,
              "its dynamic type is unknown. Compile that type's module with -g, or nullify the "
              "pointer if it is not in use",
              {.slot = slot});
}

void Resolver::refuse_automatic_array(Address slot, const Link& link, const Type& type) const {
  if (link.rank == 0) return;
  const auto array = fortran::read<fortran::Descriptor>(slot);
  if (is_on_stack(array.data) && array.rank == link.rank && array.element_size == type.size) {
    throw Error(
        FERRY_ERROR_TYPE,
        "it points at an array on the stack whose extent is unknown. Make that array "
        "allocatable, name it with ferry_add_block, or nullify the pointer if it is not in use",
        {.slot = slot});
  }
}

// Where one block ends just as the next begins, only the pointer's name can tell which is meant.
std::optional<Block> Resolver::find_block(Address pointer, const Type& type, bool may_be_end) {
  const std::optional<Block> likelier = block_at(may_be_end ? pointer - 1 : pointer, pointer, type);
  return likelier ? likelier : block_at(may_be_end ? pointer : pointer - 1, pointer, type);
}

std::optional<Block> Resolver::block_at(Address address, Address pointer, const Type& type) {
  if (const Range named = named_->find(address); !named.empty()) {
    Block block = *block_holding({address, address + 1}, type);
    if (!block.extent.contains(named)) block = block_of({named});
    block.room = named;
    return fits(named, pointer, type) ? std::optional(block) : std::nullopt;
  }
  const Range allocation = heap::find(address);
  if (!allocation.empty()) {
    return fits(allocation, pointer, type) ? std::optional(Block{allocation}) : std::nullopt;
  }
  const Variable variable = find_variable(address, type);
  const bool is_target = !variable.extent.empty() && fits(variable.extent, pointer, type) &&
                         (type.kind == Type::Kind::kDeclared || agrees(variable, pointer, type));
  return is_target ? std::optional(block_of(variable)) : std::nullopt;
}

bool Resolver::is_on_stack(Address address) const {
  return !frames_.empty() &&
         Range{frames_.front().memory.start, frames_.back().memory.end}.contains(address);
}

Variable Resolver::find_variable(Address address, const Type& type) {
  const auto known = variables_.upper_bound(address);
  if (known != variables_.end() && known->second.extent.contains(address)) return known->second;
  Variable variable = program_->find_static(address, type.is_character() && type.size == 1);
  if (variable.extent.empty()) variable = program_->find_local(address, frames_);
  if (!variable.extent.empty()) variables_.emplace(variable.extent.end, variable);
  return variable;
}

}  // namespace ferry
