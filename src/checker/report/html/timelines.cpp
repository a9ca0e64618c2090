// A table for each array, in which time runs down between a lane for the host and one for the device.
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "checker/report/catalogue.h"
#include "checker/report/html/page.h"

namespace ferry::report::html {
namespace {

using Act = Timeline::Act;

constexpr std::size_t kMostStepsShown = 300;

struct Lanes {
  const char* host = "";
  const char* bus = "";
  const char* device = "";
};

Lanes lanes_of(Act act) {
  switch (act) {
    case Act::kMake:
      return {.host = "<i>created</i>"};
    case Act::kMap:
      return {.device = "<i>mapped</i>"};
    case Act::kToDevice:
      return {.bus = "<i class='send'>copied in</i>"};
    case Act::kToHost:
      return {.bus = "<i class='fetch'>copied out</i>"};
    case Act::kUnmap:
      return {.device = "<i>unmapped</i>"};
    case Act::kHostRead:
      return {.host = "<i class='read'>read</i>"};
    case Act::kHostWrite:
      return {.host = "<i class='write'>written</i>"};
    case Act::kDeviceRead:
      return {.device = "<i class='read'>read</i>"};
    case Act::kDeviceWrite:
      return {.device = "<i class='write'>written</i>"};
    case Act::kEnd:
      return {.host = "<i>freed</i>"};
  }
  return {};
}

bool is_at(const Timeline::Step& step, const Finding& finding) {
  return step.span == finding.span;
}

std::string row(Page& page, const Timeline::Step& step, std::vector<const Finding*>& unshown) {
  std::string remarks;
  std::erase_if(unshown, [&](const Finding* finding) {
    if (!is_at(step, *finding)) return false;
    remarks += fmt::format("<a class='remark {}' href='#finding-{}'>{}</a>",
                           find_rule(finding->rule).severity(),
                           finding - page.outcome.findings.data() + 1, escaped(finding->message));
    return true;
  });
  const Lanes lanes = lanes_of(step.act);
  const bool is_resident = step.is_present || step.act == Act::kUnmap;
  return fmt::format(
      "<tr><td class='host'>{}<td class='bus'>{}<td class='device{}'>{}<td>{}"
      "<td><code>{}</code>{}\n",
      lanes.host, lanes.bus, is_resident ? " present" : "", lanes.device, page.link(step.span),
      page.marked_line(step.span), remarks);
}

std::string card(Page& page, const Timeline& timeline, std::size_t number) {
  std::vector<const Finding*> findings;
  for (const Finding& finding : page.outcome.findings) {
    if (shows(timeline, finding)) findings.push_back(&finding);
  }
  const auto count = [&](Act act) {
    return std::ranges::count(timeline.steps, act, &Timeline::Step::act);
  };
  const std::string heading = fmt::format(
      "<code>{}</code> {} <span>{} in, {} out</span> {}", escaped(timeline.name),
      page.link(timeline.steps.front().span), counted(count(Act::kToDevice), "copy", "copies"),
      count(Act::kToHost),
      findings.empty() ? ""
                       : "<span class='badge'>" + counted(findings.size(), "finding") + "</span>");
  const bool is_open = !findings.empty();
  std::string rows;
  for (const auto& [index, step] : llvm::enumerate(timeline.steps)) {
    if (index >= kMostStepsShown && findings.empty()) {
      rows += fmt::format("<tr><td colspan='5'>and {}\n",
                          counted(timeline.steps.size() - index, "more step"));
      break;
    }
    rows += row(page, step, findings);
  }
  return fmt::format(R"(<details class='card timeline'{}><summary>{}</summary>
<table id='timeline-{}'><tr><th>Host<th><th>Device<th>Where<th>Code
{}</table></details>
)",
                     is_open ? " open" : "", heading, number, rows);
}

}  // namespace

bool shows(const Timeline& timeline, const Finding& finding) {
  return llvm::any_of(timeline.steps,
                      [&](const Timeline::Step& step) { return is_at(step, finding); });
}

std::string timelines_section(Page& page) {
  std::string section = R"(<h2 id='timelines'>Timelines</h2>
<p class='about'>What happens to each array, from its first mapping on. The device's lane is shaded
while the array is present. The steps of a loop appear once.</p>
)";
  for (const auto& [index, timeline] : llvm::enumerate(page.outcome.timelines))
    section += card(page, timeline, index + 1);
  return section;
}

}  // namespace ferry::report::html
