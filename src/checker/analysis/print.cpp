#include "checker/analysis/print.h"

#include <fmt/ostream.h>

namespace ferry::analysis {
namespace {

// In the order of their enumerators.
constexpr std::array<const char*, Mark::kKinds> kMarks{
    "unset", "host-newer", "device-newer", "discarded", "garbage", "device-address", "changed"};
constexpr std::array kWork{"kernel-read", "kernel-write", "to-device", "to-host"};

// Such as "8*s3 + 16".
std::string text_of(const Polynomial& number, const Symbols& symbols) {
  const Polynomial folded = symbols.fold(number);
  std::vector<std::string> terms;
  for (const Polynomial::Term& term : folded.terms())
    terms.push_back(fmt::format("{}*s{}", term.coefficient, fmt::join(term.factors, "*s")));
  if (terms.empty() || folded.constant_term() != 0)
    terms.push_back(std::to_string(folded.constant_term()));
  return fmt::to_string(fmt::join(terms, " + "));
}

std::string text_of(const Region& region, const Symbols& symbols) {
  if (!region.is_bounded()) return "anywhere";
  std::string text =
      fmt::format("[{} : {}]", text_of(region.start, symbols), text_of(region.size, symbols));
  for (const auto& [stride, count] : region.repeats)
    text += fmt::format(", {} times every {}", text_of(count, symbols), text_of(stride, symbols));
  return region.is_exact() ? text : "some of " + text;
}

void print(std::ostream& out, const ObjectState& object, const Symbols& symbols) {
  if (object.may_be_present) out << (object.is_lost ? "    lost\n" : "    may be present\n");
  for (const Mapping& mapping : object.mappings) {
    fmt::print(out, "    mapped {}, structured {}, dynamic {}\n", text_of(mapping.region, symbols),
               mapping.structured, mapping.dynamic);
  }
  for (const Attachment& attachment : object.attachments) {
    fmt::print(out, "    {} {}\n", attachment.is_sure ? "attached" : "perhaps attached",
               text_of(attachment.slots, symbols));
  }
  for (const Mark& mark : object.marks) {
    fmt::print(out, "    {} {}\n", kMarks[static_cast<int>(mark.kind)],
               text_of(mark.region, symbols));
    for (const Region& exception : mark.exceptions)
      fmt::print(out, "      but for {}\n", text_of(exception, symbols));
  }
  for (const Pending& work : object.pending) {
    fmt::print(out, "    queued {} {}\n", kWork[static_cast<int>(work.kind)],
               text_of(work.region, symbols));
  }
}

}  // namespace

void print_states(std::ostream& out, const Trace& trace,
                  llvm::function_ref<std::string(const ir::Span&)> place) {
  fmt::print(out, "run from {}\n", trace.root.name);
  for (const Execution& execution : trace.executions) {
    fmt::print(out, "before {}\n", place(execution.site.span));
    execution.before.objects.for_each_difference({}, [&](ObjectId id) {
      const ObjectState& object = *execution.before.objects.find(id);
      if (!object.was_mapped && !object.is_lost && object.marks.empty()) return;
      const Object& known = trace.objects[id];
      const ir::Span& made = known.made_at.span;
      fmt::print(out, "  object {}: {}\n", id,
                 known.variable ? known.variable->name
                 : made         ? place(made)
                                : "unseen");
      if (object.doubt && object.doubt->span)
        fmt::print(out, "    in doubt since {}\n", place(object.doubt->span));
      print(out, object, trace.symbols);
    });
  }
}

}  // namespace ferry::analysis
