// One directive, as a front end shows it to the lowering of its model.
//
// The model says what each clause means, and the front end works out the data that it names. For
// `copyin(a[0:n])` the model calls add_data() with "to the device", and gets an item with the address
// and size of the section.
#pragma once

#include <functional>
#include <optional>

#include "checker/frontend/models/model_rules.h"

namespace ferry::frontend {

// A variable that a kernel uses and none of its clauses names.
struct Capture {
  llvm::StringRef category;  // as `defaultmap` calls it; empty for C++'s `*this`
  bool is_aggregate = false;
  bool is_address = false;   // a C pointer, which the kernel looks up
  bool is_constant = false;  // so nothing can come back
  bool is_mapped = false;    // by a construct around the kernel
  bool is_trusted = false;   // said to be a device address
  bool is_result = false;    // of a reduction or the like
  bool is_linked = false;    // declared for the device, and yet mapped
  bool is_only_read = false;
};

class Syntax {
 public:
  virtual ~Syntax() = default;

  Outline outline;

  // The expressions of a clause. Those of `wait` are queues, and those of `depend` addresses.
  virtual std::vector<ir::Node> values(const ClauseOutline& clause) = 0;
  virtual std::optional<std::int64_t> constant(const ClauseOutline& clause) = 0;
  virtual std::uint64_t loop_depth() const = 0;  // how many loops of a nest it takes in

  virtual void add_data(const ClauseOutline& clause, ir::Item meaning, ir::Directive& to) = 0;

  // Sections that a kernel's reductions bring back.
  virtual void add_results(ir::Directive& /*kernel*/) {}

  // These give the body variables of its own, which take effect at the next open().
  virtual void substitute(const ClauseOutline& clause, ir::Item meaning) = 0;
  virtual void substitute_reductions(const ClauseOutline& clause) = 0;
  virtual void substitute_counters(std::uint64_t loops) = 0;
  virtual void substitute_unlisted(const ir::Item& /*meaning*/) {}

  virtual OpenDirectiveBase& open(ir::Directive directive) = 0;
  virtual ir::Node close(ir::Node body) = 0;
  virtual Nesting nesting() const = 0;

  // Of the directive that is open.
  virtual void note_mapped(const ClauseOutline& clause) = 0;
  virtual void note_trusted(const ClauseOutline& clause) = 0;
  virtual void capture_by(std::function<Implicit(const Capture&)> rule) = 0;

  virtual bool has_body() const = 0;
  virtual ir::Node body() = 0;

  // The address of a variable that the model's runtime keeps.
  virtual ir::Node runtime_variable(std::string_view name) = 0;

  ir::Node add(ir::Directive directive) {
    open(std::move(directive));
    return close({});
  }

  void substitute_all(llvm::StringRef name, const ir::Item& meaning) {
    for (const ClauseOutline& clause : outline.all(name)) substitute(clause, meaning);
  }
};

}  // namespace ferry::frontend
