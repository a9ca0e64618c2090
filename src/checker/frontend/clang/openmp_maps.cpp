#include "checker/frontend/clang/openmp_maps.h"

#include "checker/frontend/clang/clause_items.h"
#include "checker/frontend/models/openmp.h"

namespace ferry::frontend {
namespace {

using namespace clang;
using ir::Item;
using ir::Node;
using ir::Op;

constexpr unsigned kDeepestMapper = 8;

// Opens a scope in which each iterator stands for all its values at once.
void bind_iterators(FunctionBuilder& builder, const OMPMapClause* clause) {
  OpenDirective& iterators = builder.open_directive({});
  if (const auto* each = dyn_cast_or_null<OMPIteratorExpr>(
          const_cast<OMPMapClause*>(clause)->getIteratorModifier())) {
    for (unsigned index = 0; index < each->numOfIterators(); ++index) {
      const OMPIteratorExpr::IteratorRange range = each->getIteratorRange(index);
      const Node begin = clause_value(builder, range.Begin);
      const auto* variable = cast<VarDecl>(each->getIteratorDecl(index));
      const Node storage = ir::local(builder.add_variable({}));
      Node value =
          ir::make(Op::kEach, begin, ir::subtract(clause_value(builder, range.End), begin));
      iterators.bindings[variable] =
          ir::then(ir::make(Op::kDeclare, storage, builder.size_of(variable->getType())),
                   builder.store(storage, std::move(value), variable->getType(), {}), storage);
    }
  }
}

class MapLowering {
 public:
  explicit MapLowering(FunctionBuilder& builder) : builder_(builder) {}

  template <typename Clause>
  void add_clause(const Clause* clause, Item meaning) {
    if (clause->varlist_empty()) return;
    SourceText& source = builder_.source;
    meaning.clause = source.span(SourceRange(clause->getBeginLoc(), clause->getEndLoc()));
    meaning.alone_in_clause = clause->varlist_size() == 1;
    const SourceLocation first_entry = clause->getVarRefs().front()->getBeginLoc();
    meaning.keyword = source.find_word({clause->getBeginLoc(), first_entry},
                                       {"to", "from", "tofrom", "alloc", "release", "delete"});
    add_entries(clause, meaning);
  }

  // Returns false if no mapper has anything to do with the item.
  bool add_mapped_parts(const Item& whole, QualType type, const OMPDeclareMapperDecl* mapper) {
    const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
    if (depth_ > kDeepestMapper) return false;
    Node address = whole.address;
    if (whole.shape == ir::Shape::kSection || type->isArrayType()) {
      type = builder_.context.getBaseElementType(type);
      Node index = ir::make(Op::kEach, ir::constant(0),
                            ir::make(Op::kDivide, whole.bytes, builder_.size_of(type)));
      address = ir::add(std::move(address), ir::multiply(std::move(index), builder_.size_of(type)));
    }
    if (!mapper) mapper = builder_.unit.default_mapper(type);
    if (mapper && !llvm::is_contained(active_, mapper))
      return add_mapper(whole, std::move(address), mapper);
    const RecordDecl* record = type->getAsRecordDecl();
    if (!record || !record->getDefinition() || builder_.source.is_in_library(record->getLocation()))
      return false;
    for (const FieldDecl* field : record->getDefinition()->fields()) {
      Item member = whole;
      member.shape = ir::Shape::kWhole;
      member.address = ir::add(address, ir::constant(builder_.unit.offset_of(field)));
      member.bytes = builder_.size_of(field->getType());
      add_mapped_parts(member, field->getType(), nullptr);
    }
    return false;
  }

  std::vector<Item> items;

 private:
  template <typename Clause>
  void add_entries(const Clause* clause, const Item& meaning) {
    const std::size_t first = items.size();
    for (const auto& [entry, named_mapper] : llvm::zip(clause->varlist(), clause->mapperlists())) {
      const auto* mapper =
          named_mapper
              ? dyn_cast_or_null<OMPDeclareMapperDecl>(named_mapper->getReferencedDeclOfCallee())
              : nullptr;
      Item item = data_item(builder_, entry, meaning);
      const auto* element = dyn_cast<ArraySubscriptExpr>(entry->IgnoreParenImpCasts());
      const Expr* pointer = element ? element->getBase()->IgnoreParenImpCasts() : nullptr;
      if (pointer && pointer->isGLValue() && pointer->getType()->isPointerType())
        item.holder = builder_.expression(pointer);
      item.maps_holder = item.holder && item.action == ir::Action::kMap && is_member(entry);
      const bool has_type = !isa<OMPArrayShapingExpr>(entry) && item.shape != ir::Shape::kPointer;
      const bool is_replaced = has_type && add_mapped_parts(item, entry_type(entry), mapper);
      // What a mapper leaves out of an array still takes up room between the elements.
      if (is_replaced && item.shape == ir::Shape::kSection && item.action == ir::Action::kMap) {
        item.to_device = item.to_host = false;
        items.insert(items.begin() + first, std::move(item));
      } else if (!is_replaced) {
        items.push_back(std::move(item));
      }
    }
  }

  static bool is_member(const Expr* entry) {
    const auto* section = dyn_cast<ArraySectionExpr>(entry->IgnoreParenImpCasts());
    return section && isa<MemberExpr>(section->getBase()->IgnoreParenImpCasts());
  }

  // Data goes only in the directions that both the clause and its mapper ask for.
  bool add_mapper(const Item& whole, Node address, const OMPDeclareMapperDecl* mapper) {
    active_.push_back(mapper);
    builder_.open_directive({}).bindings[root_declaration(mapper->getMapperVarRef())] =
        std::move(address);
    for (const OMPClause* clause : mapper->clauselists()) {
      const auto* map = dyn_cast<OMPMapClause>(clause);
      if (!map) continue;
      const Item own = openmp::data_clause({"map", words_of_map(map)});
      Item part{.action = whole.action,
                .to_device = whole.to_device && own.to_device,
                .to_host = whole.to_host && own.to_host,
                .always = whole.always || own.always,
                .finalize = whole.finalize,
                .implicit = whole.implicit,
                .keeps_attached = true,
                .span = whole.span};
      bind_iterators(builder_, map);
      if (whole.action == ir::Action::kMap || part.to_device || part.to_host)
        add_entries(map, part);
      builder_.drop_directive();
    }
    builder_.drop_directive();
    active_.pop_back();
    for (Item& item : items) {
      if (item.span == whole.span) item.subscript = {};
    }
    return true;
  }

  FunctionBuilder& builder_;
  std::vector<const OMPDeclareMapperDecl*> active_;
  unsigned depth_ = 0;
};

}  // namespace

std::vector<std::string> words_of_map(const OMPClause* clause) {
  std::vector<std::string> words;
  const auto add_modifiers = [&](const auto* motion) {
    if (motion && llvm::is_contained(motion->getMotionModifiers(), OMPC_MOTION_MODIFIER_present))
      words.emplace_back("present");
  };
  add_modifiers(dyn_cast<OMPToClause>(clause));
  add_modifiers(dyn_cast<OMPFromClause>(clause));
  if (const auto* map = dyn_cast<OMPMapClause>(clause)) {
    words.emplace_back(getOpenMPSimpleClauseTypeName(llvm::omp::OMPC_map, map->getMapType()));
    for (const OpenMPMapModifierKind modifier : map->getMapTypeModifiers())
      words.emplace_back(getOpenMPSimpleClauseTypeName(llvm::omp::OMPC_map, modifier));
  }
  return words;
}

std::vector<Item> lower_map(FunctionBuilder& builder, const OMPClause* clause, Item meaning) {
  MapLowering lowering(builder);
  if (const auto* map = dyn_cast<OMPMapClause>(clause)) {
    bind_iterators(builder, map);
    lowering.add_clause(map, std::move(meaning));
    builder.drop_directive();
  } else if (const auto* to = dyn_cast<OMPToClause>(clause)) {
    lowering.add_clause(to, std::move(meaning));
  } else {
    lowering.add_clause(cast<OMPFromClause>(clause), std::move(meaning));
  }
  return std::move(lowering.items);
}

void apply_default_mappers(FunctionBuilder& builder, OpenDirective& kernel) {
  kernel.implicit = nullptr;  // a mapper's expressions are evaluated on the host
  kernel.bindings.clear();
  MapLowering lowering(builder);
  for (const auto& [index, type] : kernel.implicit_types) {
    lowering.add_mapped_parts(kernel.directive.items[index], type, nullptr);
  }
  llvm::append_range(kernel.directive.items, lowering.items);
}

}  // namespace ferry::frontend
