// Turns a unit into bytes and back, so that it can leave the process that parsed it.
#include "checker/ir/unit.h"

#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Support/xxhash.h>

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "checker/ir/digest.h"

namespace ferry::ir {

Id id_of(std::string_view name) {
  return static_cast<Id>(llvm::xxh3_64bits(llvm::StringRef(name)));
}

std::optional<Policy::Kind> policy_named(std::string_view word) {
  if (word == "skip") return Policy::Kind::kSkip;
  if (word == "create") return Policy::Kind::kCreate;
  if (word == "copyin") return Policy::Kind::kCopyIn;
  if (word == "copyout") return Policy::Kind::kCopyOut;
  return std::nullopt;
}

namespace {

thread_local bool is_digesting = false;

}  // namespace

void serialize(auto& archive, Span& span) {
  archive(span.file, span.in_macro);
  if (!is_digesting) archive(span.begin, span.end);
}

void serialize(auto& archive, Node& node) {
  archive(node.op, node.scalar, node.flags, node.value, node.span, node.text, node.operands);
}

void serialize(auto& archive, Axis& axis) {
  archive(axis.lower, axis.extent, axis.stride);
}

void serialize(auto& archive, Item& item) {
  archive(item.action, item.shape, item.to_device, item.to_host, item.always, item.zeroed,
          item.was_asked_for, item.must_be_present, item.only_if_present, item.finalize,
          item.implicit, item.keeps_attached, item.maps_holder, item.looks_up, item.indirect,
          item.private_to_iteration, item.address, item.bytes, item.lower, item.holder,
          item.pointee, item.variable, item.members, item.name, item.type, item.element_size,
          item.array_size, item.span, item.subscript, item.clause, item.keyword,
          item.alone_in_clause, item.provisional, item.descriptor_size, item.axes);
}

void serialize(auto& archive, Directive& directive) {
  archive(directive.construct, directive.model, directive.is_call, directive.takes_firstprivate,
          directive.one_count, directive.span, directive.extent, directive.items, directive.device,
          directive.condition, directive.asynchronous, directive.queues, directive.awaited,
          directive.awaits_all, directive.selects_host, directive.shuts_down,
          directive.constant_arrays);
}

void serialize(auto& archive, Type::Member& member) {
  archive(member.name, member.offset, member.type, member.is_public, member.is_accessor,
          member.is_reference, member.may_have_gaps);
}

void serialize(auto& archive, Type& type) {
  archive(type.kind, type.size, type.element, type.members, type.bounds, type.name,
          type.definition);
}

void serialize(auto& archive, Variable& variable) {
  archive(variable.name, variable.type, variable.is_reference, variable.is_self, variable.span,
          variable.scope, variable.is_optional, variable.is_assumed_size, variable.is_polymorphic,
          variable.is_packed, variable.is_unsaved_local, variable.is_associate_name);
}

void serialize(auto& archive, Global& global) {
  archive(global.id, global.unit, global.variable, global.declaration, global.size,
          global.is_defined, global.is_constant, global.is_exported, global.on_device,
          global.is_linked, global.initializer, global.common_block);
}

void serialize(auto& archive, Function& function) {
  archive(function.id, function.unit, function.name, function.span, function.declaration,
          function.origin, function.is_entry, function.on_device, function.has_source,
          function.follows_callers, function.takes_directive, function.is_inline,
          function.parameters, function.variables, function.directives, function.body,
          function.host, function.heading, function.last_declaration, function.constants,
          function.needs_directive, function.is_indirect, function.maps_nothing,
          function.prototype);
}

void serialize(auto& archive, Coverage& coverage) {
  archive(coverage.span, coverage.skipped_because, coverage.is_dead, coverage.is_switched_off);
}

void serialize(auto& archive, Problem& problem) {
  archive(problem.span, problem.message, problem.costs_file, problem.remedy);
}

void serialize(auto& archive, Abandoned::Entry& entry) {
  archive(entry.span, entry.member, entry.clause, entry.extents, entry.is_pointer, entry.fault);
}

void serialize(auto& archive, Abandoned& directive) {
  archive(directive.span, directive.is_policy, directive.name, directive.entries, directive.type,
          directive.type_name, directive.definition);
}

void serialize(auto& archive, Invocation& invocation) {
  archive(invocation.span, invocation.name);
}

void serialize(auto& archive, Policy& policy) {
  archive(policy.type, policy.member, policy.kind);
}

void serialize(auto& archive, Unit& unit) {
  archive(unit.id, unit.model, unit.shares_memory, unit.lost_declarations, unit.files, unit.types,
          unit.methods, unit.globals, unit.startup, unit.has_unread_policies, unit.language,
          unit.line_length, unit.infers_mappings, unit.has_command, unit.policies, unit.compiler,
          unit.shares_heap);
  if (is_digesting) return;
  archive(unit.functions, unit.coverage, unit.problems, unit.abandoned, unit.invocations,
          unit.assumptions, unit.constants);
}

namespace {

std::string bytes_of(const auto& part) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(part);
  return std::move(bytes).str();
}

std::uint64_t digest(const auto& part) {
  const llvm::SaveAndRestore mode(is_digesting, true);
  return llvm::xxh3_64bits(bytes_of(part));
}

}  // namespace

std::string serialize(const Unit& unit) {
  return bytes_of(unit);
}

std::uint64_t digest_of(const Function& function) {
  return digest(function);
}

std::uint64_t digest_of_declarations(const Unit& unit) {
  return digest(unit);
}

Unit deserialize(const std::string& bytes) {
  std::istringstream stream(bytes);
  Unit unit;
  cereal::BinaryInputArchive{stream}(unit);
  return unit;
}

}  // namespace ferry::ir
