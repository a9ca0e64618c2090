// Reads Flang's OpenMP directives, for models/openmp.h to lower.
#include "checker/frontend/models/openmp.h"

#include "checker/frontend/flang/directives.h"
#include "checker/frontend/flang/syntax.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Item;
using ir::Node;

void collect_variables(const Tree& code, std::vector<Entry>& found, const ir::Span& span) {
  const Symbol* symbol = code.is("Name") ? code.symbol : nullptr;
  if (symbol && symbol->kind == Symbol::Kind::kVariable && !symbol->is_in_block)
    found.push_back({symbol, nullptr, span});
  for (const Tree& part : code.children) {
    if (!code.is("StructureComponent") || &part == &code[0]) collect_variables(part, found, span);
  }
}

class OpenMpSyntax : public FlangSyntax {
 public:
  OpenMpSyntax(FunctionBuilder& builder, const Pragma& pragma) : FlangSyntax(builder, pragma) {
    for (ClauseOutline& clause : outline.clauses) {
      if (clause.name == "device" && clause.says("ancestor"))
        throw Unsupported{pragma.span, "offloads from the device back to the host"};
      if (clause.name == "device" && is_host_device(*written(clause).values.back()))
        clause.words.emplace_back("host");
      if (!openmp::yields_result(clause)) continue;
      for (const Entry& entry : written(clause).entries) results_.insert(entry.root);
    }
  }

  std::vector<Node> values(const ClauseOutline& clause) override {
    if (clause.name != "depend") return FlangSyntax::values(clause);
    std::vector<Node> addresses;
    for (const Entry& entry : written(clause).entries) {
      const Place data = place_of(builder_, entry);
      addresses.push_back(data.axes.empty() ? data.address : data.origin);
    }
    return addresses;
  }

  void add_data(const ClauseOutline& clause, Item meaning, ir::Directive& to) override {
    meaning = spelled(builder_, std::move(meaning), written(clause));
    if (clause.name == "map") meaning.keyword = map_type_of(written(clause));
    for (const Entry& entry : written(clause).entries) {
      if (clause.says("iterator") || clause.says("mapper")) {
        builder_.emit(ir::make(ir::Op::kEscape, builder_.place(*entry.root, entry.span).address));
      } else {
        llvm::append_range(to.items, data_items(builder_, place_of(builder_, entry), meaning));
      }
    }
  }

  void substitute_counters(std::uint64_t /*loops*/) override {
    if (outline.is_any({"target", "parallel", "teams", "task", "taskloop", "do", "distribute",
                        "loop", "simd"}))
      substitutes_.add_counters(pragma_.tree, pragma_);
  }

  void substitute_unlisted(const Item& meaning) override {
    std::vector<Entry> variables;
    for (const Tree* part : pragma_.body) collect_variables(*part, variables, pragma_.span);
    for (const Entry& variable : variables) {
      const bool is_listed = llvm::any_of(pragma_.clauses, [&](const Clause& other) {
        return other.name != "map" &&
               std::ranges::find(other.entries, variable.root, &Entry::root) != other.entries.end();
      });
      if (!is_listed) substitutes_.add(variable, meaning);
    }
  }

 private:
  ir::Span map_type_of(const Clause& map) const {
    for (const char* word : {"to", "from", "tofrom", "alloc", "storage", "release", "delete"}) {
      if (const Tree* type = map.modifier(word)) return builder_.source.span(*type);
    }
    return {};
  }
};

}  // namespace

Node lower_openmp(FunctionBuilder& builder, const Pragma& pragma) {
  if (pragma.name != "metadirective") {
    OpenMpSyntax syntax(builder, pragma);
    return openmp::lower(syntax);
  }
  for (const Tree* choice : pragma.tree.find_all("DirectiveName")) {
    if (choice->text.starts_with("target"))
      throw Unsupported{pragma.span, "has a metadirective that chooses whether to offload"};
  }
  return {};
}

}  // namespace ferry::frontend::fortran
