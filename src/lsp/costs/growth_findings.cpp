#include "lsp/costs/growth_findings.h"

#include "analysis/growth/search.h"
#include "formats/growth/growth_text.h"

namespace soroprof {

std::optional<SourceCosts> with_growth_findings(const SourceCosts& costs, Workload& workload) {
  const GrowthReport report = search_for_growth(workload, {.seconds = 30, .threads = 1});
  std::optional<SourceCosts> more;
  std::set<std::pair<Path, std::uint32_t>> marked;
  for (const GrowthFinding& finding : report.findings) {
    if (finding.is_accepted() || !is_file(finding.line.file)) continue;
    const Path file = std::filesystem::canonical(finding.line.file);
    // The gravest finding of a line comes first.
    if (!costs.files.contains(file) || !marked.emplace(file, finding.line.line).second) continue;
    Lines lines = finding_details(finding);
    lines.insert(lines.begin(), finding_headline(finding));
    lines.emplace_back("`soroprof sweep` writes a scenario that replays it.");
    if (!more) more = costs;
    more->files[file].findings.push_back(
        {finding.line.line, Severity::warning, "growth", joined(lines, "\n")});
  }
  return more;
}

}  // namespace soroprof
