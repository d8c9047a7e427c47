#include "tools/sweep/search_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/lists.h"
#include "base/text.h"
#include "formats/growth/growth_text.h"
#include "formats/text/unknowns_report.h"

namespace soroprof {
namespace {

// Findings of one cause, the gravest first. A full entry stops every call that adds to it.
using SameCause = std::vector<const GrowthFinding*>;

std::vector<SameCause> causes_of(const GrowthReport& report) {
  Interner<std::tuple<std::string, std::string, Resource, bool, bool>> kinds;
  std::vector<SameCause> causes;
  for (const GrowthFinding& finding : report.findings) {
    const std::size_t index = kinds({finding.driver.name(), finding.key, finding.limit,
                                     finding.is_view, finding.is_accepted()});
    causes.resize(kinds.items.size());
    causes[index].push_back(&finding);
  }
  return causes;
}

std::string acceptance_sentence(const GrowthFinding& finding) {
  const std::string name = finding.driver.name();
  if (!finding.must_fit)
    return fmt::format("To accept it, say how many must fit: --must-fit {}={}", name,
                       finding.seen_to_fit);
  return finding.is_accepted()
             ? fmt::format("It is accepted, since {} must fit and do.", grouped(*finding.must_fit))
             : fmt::format("The project says that {} must fit, and only {} were seen to.",
                           grouped(*finding.must_fit), grouped(finding.seen_to_fit));
}

Lines lines_of_cause(const SameCause& cause) {
  const GrowthFinding& finding = *cause.front();
  Lines lines{finding_headline(finding)};
  if (cause.size() > 1) {
    const auto others = mapped(std::span(cause).subspan(1), [](const GrowthFinding* other) {
      return fmt::format("{} at {}", other->fails,
                         grouped(other->driver.argument.empty() ? other->after : other->size));
    });
    lines.push_back("It also stops " + listed(others, 4) + ".");
  }
  append(lines, finding_details(finding));
  lines.push_back(finding.scenario.empty()
                      ? "soroprof sweep writes a scenario that replays it."
                      : "To replay it: soroprof run --scenario " + finding.scenario.string());
  lines.push_back(acceptance_sentence(finding));
  return lines;
}

Table list_of(const std::string& heading, const Lines& items, std::size_t rows) {
  Table table{.alignment = "l", .headings = {heading}, .is_indented = false};
  for (const std::string& item : top_of(items, rows)) table.add({item});
  if (table.rows.size() < items.size())
    table.add({and_more(items.size() - table.rows.size()) + ", with --top 0"});
  return table;
}

Lines with_reasons(const std::map<std::string, std::string>& reasons) {
  return mapped(reasons, [](const auto& it) { return it.first + ": " + clipped(it.second, 140); });
}

}  // namespace

void save_scenarios(GrowthReport& report, const Path& folder) {
  for (GrowthFinding& finding : report.findings) {
    const auto function_of = [](const std::string& name) {
      return name.substr(name.rfind(':') + 1);
    };
    const std::string seed =
        std::exchange(finding.story.name,
                      function_of(finding.driver.name()) + "-breaks-" + function_of(finding.fails));
    finding.scenario = save_story(
        finding.story, folder,
        {finding_headline(finding), "`soroprof sweep` found this, starting from " + seed + ".",
         "The last call should succeed, so `soroprof run` exits with 1 until it does."});
  }
}

Document search_report(const GrowthReport& report, std::size_t rows) {
  Document document;
  document.title("Calls that will stop fitting");
  const std::vector<SameCause> causes = causes_of(report);
  if (causes.empty())
    document.paragraph(
        {"The search found no call that stops fitting. That is no proof, since it "
         "tried only the calls below, in a few ways."});
  if (report.unknowns.has(UnknownKind::not_run, "search"))
    document.paragraph({"It ran out of time, so there may be more."});
  if (!causes.empty())
    document.numbered_list("The gravest first:", mapped(top_of(causes, rows), lines_of_cause));
  if (rows != 0 && causes.size() > rows)
    document.paragraph({and_more(causes.size() - rows) + ", with --top 0"});
  std::vector<Bound> bounds = report.bounds;
  std::ranges::stable_sort(bounds, {}, &Bound::kind);
  document.add(list_of("Bounds that hold:", mapped(bounds, bound_sentence), rows));
  const std::size_t functions = report.exercised.size() + report.not_exercised.size();
  const auto all_of = [&](const std::set<std::string>& names) {
    return listed({names.begin(), names.end()}, rows == 0 ? SIZE_MAX : rows);
  };
  Lines reach{fmt::format("It exercised {} of {}, and ran {} of their code, with the seed {}.",
                          report.exercised.size(), counted(functions, "function", "functions"),
                          percent(report.instructions_run, report.instructions), report.seed)};
  if (!report.exercised.empty()) reach.push_back("Exercised: " + all_of(report.exercised));
  if (!report.repeated.empty()) reach.push_back("Repeated: " + all_of(report.repeated));
  document.paragraph(reach);
  document.add(list_of("Not exercised:", with_reasons(report.not_exercised), rows));
  document.add(list_of("Not repeated:", with_reasons(report.not_repeated), rows));
  document.paragraph(report.notes);
  document.paragraph(unknown_lines(report.unknowns));
  return document;
}

Document search_comment(GrowthReport report, std::size_t rows) {
  for (GrowthFinding& finding : report.findings) finding.scenario.clear();
  return search_report(report, rows);
}

}  // namespace soroprof
