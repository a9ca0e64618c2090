#include "checker/frontend/clang/holder_types.h"

#include "checker/frontend/clang/library.h"

namespace ferry::frontend {
namespace {

using namespace clang;
using Kind = Holder::Kind;

const FunctionDecl* defined_method(const CXXRecordDecl* record, llvm::StringRef name,
                                   unsigned parameters) {
  for (const CXXMethodDecl* method : record->methods()) {
    const bool is_it = method->getIdentifier() && method->getName() == name &&
                       method->isInstance() && method->getNumParams() == parameters;
    if (is_it && method->isDefined()) return method;
  }
  return nullptr;
}

// An allocator whose code is a library's may keep the storage anywhere.
Holder with_own_allocator(QualType element, const CXXRecordDecl* allocator) {
  const SourceManager& sources = allocator->getASTContext().getSourceManager();
  if (!allocator->hasDefinition() || element->isBooleanType() ||
      sources.isInSystemHeader(allocator->getLocation()))
    return {};
  const Holder holder{.kind = Kind::kVector,
                      .element = element,
                      .holds_array = true,
                      .allocate = defined_method(allocator, "allocate", 1),
                      .deallocate = defined_method(allocator, "deallocate", 2)};
  return holder.allocate && holder.deallocate ? holder : Holder{};
}

}  // namespace

Holder holder_of(QualType type) {
  const auto* record =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (!record || record->getTemplateArgs().size() == 0 ||
      record->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
    return {};
  const llvm::StringRef name = record->getName();
  const TemplateArgumentList& arguments = record->getTemplateArgs();
  const QualType first = arguments[0].getAsType();
  if (name == "__normal_iterator" && first->isPointerType())
    return {Kind::kIterator, first->getPointeeType()};
  if (!record->isInStdNamespace()) return {};
  const ArrayType* array = first->getAsArrayTypeUnsafe();
  const QualType element = array ? array->getElementType() : first;
  if (name == "shared_ptr" || name == "__shared_ptr" || name == "__shared_ptr_access")
    return {Kind::kSharedPointer, element, array != nullptr};
  if (name == "valarray")
    return {.kind = Kind::kVector, .element = first, .holds_array = true, .is_valarray = true};
  if (name != "vector" && name != "unique_ptr") return {};

  const CXXRecordDecl* policy = arguments[1].getAsType()->getAsCXXRecordDecl();
  if (name == "vector" && policy && !policy->isInStdNamespace())
    return with_own_allocator(first, policy);
  if (!policy || !policy->isInStdNamespace()) return {};
  if (name == "unique_ptr") return {Kind::kUniquePointer, element, array != nullptr};
  return first->isBooleanType() ? Holder{} : Holder{Kind::kVector, first, true};
}

bool is_flat(QualType type) {
  if (const ArrayType* array = type->getAsArrayTypeUnsafe())
    return is_flat(array->getElementType());
  if (type->isArithmeticType() || type->isEnumeralType() || is_complex(type)) return true;
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return record && record->hasDefinition() && record->isTriviallyCopyable() &&
         llvm::all_of(record->bases(),
                      [](const CXXBaseSpecifier& base) { return is_flat(base.getType()); }) &&
         llvm::all_of(record->fields(),
                      [](const FieldDecl* field) { return is_flat(field->getType()); });
}

bool is_copied_quietly(QualType type) {
  if (const ArrayType* array = type->getAsArrayTypeUnsafe())
    return is_copied_quietly(array->getElementType());
  if (const Holder holder = holder_of(type))
    return holder.kind != Kind::kVector || (!holder.allocate && is_copied_quietly(holder.element));
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!record || record->isTriviallyCopyable() || record->isInStdNamespace()) return true;
  return !record->hasUserDeclaredCopyConstructor() && !record->hasUserDeclaredMoveConstructor() &&
         !record->hasUserDeclaredDestructor() &&
         llvm::all_of(
             record->bases(),
             [](const CXXBaseSpecifier& base) { return is_copied_quietly(base.getType()); }) &&
         llvm::all_of(record->fields(),
                      [](const FieldDecl* field) { return is_copied_quietly(field->getType()); });
}

const CXXConstructorDecl* copier_of(QualType type, bool moves) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!record || !is_copied_quietly(type)) return nullptr;
  const auto found = llvm::find_if(record->ctors(), [&](const CXXConstructorDecl* constructor) {
    return constructor->isDefined() &&
           (moves ? constructor->isMoveConstructor() : constructor->isCopyConstructor());
  });
  return found == record->ctors().end() ? nullptr : *found;
}

bool has_constructors(QualType type) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return record && !is_complex(type) && (!record->isAggregate() || record->hasInClassInitializer());
}

}  // namespace ferry::frontend
