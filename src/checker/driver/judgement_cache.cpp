#include "checker/driver/judgement_cache.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

#include <cereal/types/tuple.hpp>

#include "checker/ir/digest.h"
#include "checker/summaries/call_graph.h"
#include "checker/work/bytes.h"

namespace ferry::driver {
namespace {

using Place = std::tuple<ir::Id, std::uint32_t, std::uint32_t, bool>;

// By the function's number in the reach, and the place's number in the function.
using Anchors = std::map<std::size_t, std::map<std::size_t, Place>>;

Place place_of(const ir::Span& span) {
  return {span.file, span.begin, span.end, span.in_macro};
}

std::vector<ir::Span> places_in(const ir::Function& function) {
  std::vector<ir::Span> places{function.span};
  summaries::for_each_node(function, [&](const ir::Node& node) {
    places.push_back(node.span);
    if (node.op == ir::Op::kCall || node.op == ir::Op::kStatement)  // where a gap may be
      places.push_back({node.span.file, node.span.begin, node.span.begin, node.span.in_macro});
  });
  for (const ir::Directive& directive : function.directives) {
    places.push_back(directive.span);
    for (const ir::Item& item : directive.items) places.push_back(item.span);
  }
  return places;
}

// Leaves in `places` those that have no anchor.
Anchors take_anchors(std::set<ir::Span>& places, const Inquiry& inquiry) {
  Anchors anchors;
  for (const auto& [number, function] : llvm::enumerate(inquiry.reach)) {
    const std::vector<ir::Span> own = places_in(*function);
    for (const auto& [index, span] : llvm::enumerate(own)) {
      if (places.erase(span) > 0) anchors[number][index] = place_of(span);
    }
  }
  return anchors;
}

void follow_anchors(const Anchors& anchors, const Inquiry& inquiry, Judgement& judgement) {
  std::map<Place, ir::Span> moves;
  for (const auto& [number, places] : anchors) {
    const std::vector<ir::Span> now = places_in(*inquiry.reach.at(number));
    for (const auto& [index, place] : places) moves[place] = now.at(index);
  }
  move_places(judgement, [&](const ir::Span& span) {
    const auto move = moves.find(place_of(span));
    return move == moves.end() ? span : move->second;
  });
}

}  // namespace

// A fix's summary names files relative to the current folder.
JudgementCache::JudgementCache(const Job& job, const report::Sources& sources)
    : store_(job.parsing.store),
      sources_(sources),
      request_(fmt::format("{} {} {} {}", std::filesystem::current_path().string(),
                           job.parsing.time_limit.count(), job.wants_timelines,
                           fmt::join(job.rules, " "))) {}

const JudgementCache::Outline& JudgementCache::outline_of(const ir::Function& function) {
  const auto [entry, is_new] = outlines_.try_emplace(&function);
  Outline& outline = entry->second;
  if (!is_new) return outline;
  outline.digest = ir::digest_of(function);
  summaries::for_each_node(function, [&](const ir::Node& node) {
    if (node.op == ir::Op::kFunction) outline.references.push_back(node.value);
  });
  return outline;
}

// A fix may depend on how many callers a function has, or be made to each of its declarations.
std::string JudgementCache::key_of(const Inquiry& inquiry) {
  if (!store_.is_open()) return {};
  const auto& [roots, nodes, experience, spent] = inquiry.course;
  const std::vector<const ir::Function*>& reach = inquiry.reach;
  std::vector<std::uint64_t> words{roots.size(), nodes, spent.work, spent.shortage.has_value()};
  std::unordered_map<ir::Id, std::size_t> references;
  for (const ir::Function* function : reach) references[function->id] = 0;
  for (const ir::Unit* unit : inquiry.program->units()) {
    const auto [declarations, is_new] = declarations_.try_emplace(unit);
    if (is_new) declarations->second = ir::digest_of_declarations(*unit);
    words.push_back(declarations->second);
    for (const ir::Function& function : unit->functions) {
      const Outline& outline = outline_of(function);
      if (references.contains(function.id)) words.push_back(outline.digest);
      for (const ir::Id named : outline.references) {
        if (references.contains(named)) ++references[named];
      }
    }
  }
  for (const ir::Function* function : reach) {
    words.insert(words.end(),
                 {outline_of(*function).digest, references[function->id],
                  experience.followed.contains(function), experience.costly.contains(function),
                  inquiry.uncalled.contains(function)});
  }
  return request_ + work::to_bytes(words);
}

std::uint64_t JudgementCache::text_digest(const std::set<ir::Id>& files,
                                          const Inquiry& inquiry) const {
  std::string digests;
  for (const ir::Id file : files) {
    const auto has_read_it = [&](const ir::Unit* unit) { return unit->files.contains(file); };
    if (llvm::any_of(inquiry.program->units(), has_read_it))
      digests += std::to_string(frontend::digest_of(sources_.text(file)));
  }
  return frontend::digest_of(digests);
}

std::optional<Judgement> JudgementCache::find(const std::string& key,
                                              const Inquiry& inquiry) const {
  const std::optional<std::string> entry = store_.find(key);
  if (!entry) return std::nullopt;
  std::set<ir::Id> files;
  std::uint64_t text = 0;
  Anchors anchors;
  std::string bytes;
  work::from_bytes(*entry, files, text, anchors, bytes);
  if (text != text_digest(files, inquiry)) return std::nullopt;
  Judgement judgement = deserialize(bytes);
  follow_anchors(anchors, inquiry, judgement);
  return judgement;
}

void JudgementCache::keep(const std::string& key, const Inquiry& inquiry,
                          Judgement judgement) const {
  // The next run may have more memory.
  if (!store_.is_open() || judgement.spent.shortage == analysis::Shortage::kMemory) return;
  std::set<ir::Span> places;
  move_places(judgement, [&](const ir::Span& span) { return *places.insert(span).first; });
  const Anchors anchors = take_anchors(places, inquiry);
  std::set<ir::Id> files = files_quoted_by(judgement);
  for (const ir::Span& adrift : places) files.insert(adrift.file);
  store_.keep(key,
              work::to_bytes(files, text_digest(files, inquiry), anchors, serialize(judgement)));
}

}  // namespace ferry::driver
