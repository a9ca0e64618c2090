#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "checker/placement/edits/stages.h"
#include "checker/placement/frames.h"
#include "checker/report/rewriter.h"

namespace ferry::placement {
namespace {

using ir::Op;

Functions device_functions(const Functions& reached, const ir::Program& program) {
  summaries::CallGraph calls(program);
  Functions called;
  for (const ir::Function* function : reached) {
    summaries::for_each_node(function->body, [&](const ir::Node& node) {
      if (node.op == Op::kDirective &&
          function->directives[node.value].construct == ir::Construct::kKernel)
        called.insert_range(called_by(node, calls));
    });
  }
  return called_from(std::move(called), calls);
}

// C++ puts a constant number in the place of its name, though Clang's OpenMP may ask for it all the same.
bool needs_declaring(const ir::Global& global, const ir::Program& program) {
  const bool is_number =
      global.is_constant && program.type(global.variable.type).kind <= ir::Type::Kind::kInteger;
  const ir::Unit& unit = program.unit(global.unit);
  const bool is_folded =
      !unit.files.at(unit.id).ends_with(".c") &&
      (unit.model == ir::Model::kOpenAcc || global.variable.name.find("::") != std::string::npos);
  return !global.on_device && !global.is_linked && global.declaration && (!is_number || !is_folded);
}

// GCC takes only one directive for it in a file, so the header's serves the definition too.
bool is_declared_in_header(const ir::Global& global, const ir::Unit& unit,
                           const ir::Program& program) {
  return global.is_defined && unit.language == ir::Language::kC &&
         llvm::any_of(program.units(), [&](const ir::Unit* other) {
           return llvm::any_of(other->globals, [&](const ir::Global& twin) {
             return twin.id == global.id && !twin.is_defined && twin.declaration.file != unit.id &&
                    unit.files.contains(twin.declaration.file);
           });
         });
}

bool is_common_to_files(const ir::Global& global, const ir::Program& program) {
  const auto has_block = [&](const ir::Unit* unit) {
    return llvm::is_contained(
        llvm::map_range(unit->globals, std::mem_fn(&ir::Global::common_block)),
        global.common_block);
  };
  return !global.common_block.empty() && llvm::count_if(program.units(), has_block) > 1;
}

// A global with no initializer starts as zeros, which only `copyin` promises of the device's copy.
ir::Global with_first_value(ir::Global global, const ir::Program& program) {
  if (program.type(global.variable.type).kind != ir::Type::Kind::kDescriptor)
    global.initializer = ir::constant(0);
  return global;
}

// OpenMP builds a method or a template for the device unasked, if a kernel can see its body.
bool needs_directive(const ir::Function& function, ir::Model model) {
  if (function.on_device || function.origin != ir::Function::Origin::kProgram) return false;
  return function.takes_directive ||
         (model == ir::Model::kOpenMp && function.has_source && !function.is_inline);
}

// gfortran hands a contained procedure the host's address of its host's variables.
void refuse_hosts_variables(const ir::Function& routine, Editor& editor) {
  if (!editor.program.unit(routine.unit).may_be_built_by(ir::Compiler::kGcc)) return;
  summaries::for_each_node(routine.body, [&](const ir::Node& node) {
    if (node.op != Op::kOuter) return;
    const ir::Function& host = *editor.program.function(node[0].value);
    editor.refusals.insert(
        {routine.span, fmt::format("a kernel calls '{}', and with gfortran that cannot reach '{}' "
                                   "in '{}'; pass it as an argument",
                                   routine.name, host.variables[node.value].name, host.name)});
  });
}

// Several files may see one declaration in a header, which is edited once.
class Declarer {
 public:
  explicit Declarer(Editor& editor) : editor_(editor) {}

  // `span` is where to refuse if it cannot be done; empty if it need not be.
  void declare(const auto& thing, ir::Model model, const ir::Span& span) {
    report::Rewriter rewriter(editor_.sources, &editor_.program);
    rewriter.put_on_device(model, thing);
    const std::optional<report::Fix> fix = rewriter.finish(true);
    if (!fix) {
      if (span)
        editor_.refusals.insert({span, "the device needs this, and it cannot be declared there"});
      return;
    }
    if (!llvm::all_of(fix->edits, [&](const report::Edit& edit) { return made_.contains(edit); }))
      editor_.add(fix->edits);
    made_.insert(fix->edits.begin(), fix->edits.end());
  }

 private:
  Editor& editor_;
  std::set<report::Edit> made_;
};

}  // namespace

void declare_globals(const Functions& reached, std::set<ir::Id> globals, Editor& editor) {
  const ir::Program& program = editor.program;
  for (const ir::Function* function : device_functions(reached, program)) {
    summaries::for_each_node(function->body, [&](const ir::Node& node) {
      if (node.op == Op::kGlobal) globals.insert(node.value);
    });
  }
  Declarer declarer(editor);
  for (const ir::Unit* unit : program.units()) {
    for (const ir::Global& global : unit->globals) {
      if (!globals.contains(global.id) || !needs_declaring(global, program) ||
          is_declared_in_header(global, *unit, program))
        continue;
      if (unit->may_be_built_by(ir::Compiler::kGcc) && is_common_to_files(global, program))
        editor.refusals.insert(
            {global.variable.span,
             fmt::format(
                 "a device routine uses '{}', and gfortran cannot keep a common block of several "
                 "files on the device; pass it as an argument, or put it in a module",
                 global.variable.name)});
      declarer.declare(with_first_value(global, program), unit->model, global.variable.span);
    }
  }
}

void save_main_frame(Editor& editor) {
  const ir::Function& main = *editor.program.entry();
  std::vector<std::string> names;
  for (const ir::Variable* variable : frame_of(main, editor.program))
    names.push_back(variable->name);
  if (names.empty()) return;
  report::Rewriter rewriter(editor.sources, &editor.program);
  rewriter.insert_after(main.last_declaration, "save :: " + llvm::join(names, ", "));
  if (const std::optional<report::Fix> fix = rewriter.finish(true)) editor.add(fix->edits);
}

void declare_routines(const Functions& reached, Editor& editor) {
  const ir::Program& program = editor.program;
  const Functions functions = device_functions(reached, program);
  for (const ir::Function* function : functions) refuse_hosts_variables(*function, editor);
  Declarer declarer(editor);
  for (const ir::Unit* unit : program.units()) {
    for (const ir::Function& function : unit->functions) {
      if (functions.contains(program.function(function.id)) &&
          needs_directive(function, unit->model))
        declarer.declare(function, unit->model, function.has_source ? function.span : ir::Span());
    }
  }
}

}  // namespace ferry::placement
