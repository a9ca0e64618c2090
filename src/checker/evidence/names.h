// Says what the analysis knows in the names that are in scope at one statement.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "checker/analysis/trace.h"
#include "checker/report/sources.h"
#include "checker/report/syntax.h"

namespace ferry::evidence {

class Names {
 public:
  // A message may give the number that a bound is in this run. An edit has to serve every caller.
  enum class Purpose : bool { kEdit, kMessage };

  Names(analysis::Trace& trace, const analysis::State& state, const analysis::Step* step,
        const report::Sources& sources, Purpose purpose);

  std::optional<std::string> spell(const analysis::Polynomial& number) const;

  // The shortest way to name at least these bytes.
  std::optional<report::Data> data(analysis::ObjectId object, const analysis::Region& region) const;

  // Likewise, but only by way of a pointer that lies in `holder`.
  std::optional<report::Data> data_through(analysis::ObjectId holder, analysis::ObjectId object,
                                           const analysis::Region& region) const;

  // Likewise, but only by way of the array or pointer of that name.
  std::optional<report::Data> data_as(const std::string& name,
                                      const analysis::Region& region) const;

  // Where element 0 of the array or pointer of that name lies.
  std::optional<analysis::Value> base_of(const std::string& name) const;

  // The pointers that lie among these bytes.
  std::vector<report::Data> pointers_in(analysis::ObjectId object,
                                        const analysis::Region& region) const;

  // The bytes as a section of `name`, whose element 0 lies at `base`.
  std::optional<report::Data> section(const std::string& name, const analysis::Polynomial& base,
                                      std::int64_t element_size,
                                      const std::vector<analysis::Axis>& axes,
                                      const analysis::Region& region) const;

 private:
  // Something that can be named: it lies at `address`.
  struct Place {
    std::string text;
    analysis::Value address;
    ir::Id type = 0;
    bool is_call = false;
    bool is_assumed_size = false;
  };

  // An array or pointer, by which elements of `address.object` can be named.
  struct Base {
    std::string text;
    analysis::Value address;
    std::int64_t element_size = 0;
    bool is_call = false;
    analysis::ObjectId holder = 0;
    std::vector<analysis::Axis> axes;          // if it has declared bounds
    std::optional<analysis::Polynomial> size;  // if its name alone stands for all its bytes
  };

  struct Number {
    std::string text;
    analysis::Polynomial value;
  };

  void add_locals(const ir::Function& function, unsigned activation, const ir::Span& here);
  void add_variable(const ir::Variable& variable, analysis::ObjectId object);
  void expand(const Place& place);
  void add_array(const Place& place, const ir::Type& type);
  void add_described(const Place& place, const ir::Type& type);
  void add_members(const Place& owner, bool through_pointer);
  std::string declaration_of(const std::string& name) const;
  std::string spell_declared(const std::string& array, std::int64_t bound) const;
  bool is_in_scope(const analysis::Symbol& constant) const;
  bool is_own_number(const analysis::Polynomial& count, std::int64_t element_size) const;
  bool serves_purpose(const report::Data& data) const;
  std::optional<report::Data> bounded_section(report::Data data,
                                              const std::vector<analysis::Axis>& axes,
                                              const analysis::Polynomial& first,
                                              const analysis::Polynomial& last) const;
  std::optional<std::string> spell_product(const analysis::Polynomial& number) const;
  std::optional<std::string> spell_sum(const analysis::Polynomial& number) const;
  std::optional<std::string> spell_symbol(analysis::SymbolId id) const;
  std::optional<report::Data> shortest_section(analysis::ObjectId object,
                                               const analysis::Region& region,
                                               std::optional<analysis::ObjectId> holder) const;

  analysis::Trace& trace_;
  const analysis::State& state_;
  const report::Sources& sources_;
  Purpose purpose_;
  ir::Span here_;
  std::vector<Place> places_;  // the nearest first
  std::vector<Base> bases_;
  std::vector<Number> numbers_;
  std::vector<Number> extents_;   // such as size(a), for when no variable will do
  std::set<std::string> hidden_;  // the names of locals
  const ir::Function* function_ = nullptr;
  ir::Language language_ = ir::Language::kC;
  ir::Id own_class_ = 0;
  mutable bool has_guessed_ = false;
};

}  // namespace ferry::evidence
