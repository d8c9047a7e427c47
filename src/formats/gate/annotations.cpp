// GitHub shows each of these commands beside its line in a pull request's diff.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "formats/changes/changes.h"
#include "formats/gate/bench_report.h"

namespace soroprof {
namespace {

struct Annotation {
  double share = 0;  // Of the call's total.
  std::string message;
};

// As actions/toolkit does in packages/core/src/command.ts. The text has no line break.
std::string escaped_message(const std::string& text) {
  return replaced(printable(text), "%", "%25");
}
std::string escaped_property(const std::string& text) {
  return replaced(replaced(escaped_message(text), ":", "%3A"), ",", "%2C");
}

}  // namespace

std::string bench_annotations(const BenchReport& report, const Path& repository) {
  // GitHub shows no more than this of a step's.
  constexpr std::size_t most = 10;
  using Place = std::pair<Path, std::uint32_t>;
  std::map<Place, Annotation> by_line;
  for (const GateResult& call : report.calls) {
    if (call.passes() || !call.comparison || !call.comparison->conflicts.empty()) continue;
    const Metric& metric = *call.at_issue;
    for (const RowChange& change : call.comparison->lines) {
      const CostRow& row = change.row();
      const auto workspace = call.workspaces.find(row.contract.name);
      if (change.delta(metric) <= 0 || workspace == call.workspaces.end()) continue;
      const Path file = std::filesystem::proximate(Path(workspace->second) / row.file, repository);
      const std::uint64_t total = call.now->total().*metric.of;
      const double share = static_cast<double>(change.delta(metric)) / static_cast<double>(total);
      // A library's line is in no diff.
      if (!is_file(repository / file) || file.string().starts_with("..")) continue;
      Annotation& annotation = by_line[{file, row.line}];
      if (share <= annotation.share) continue;
      annotation = {share, fmt::format("This line costs {} {} in {}, and makes {} of that call.",
                                       signed_grouped(change.delta(metric)), metric.label,
                                       call.name, percent(change.cost_after().*metric.of, total))};
    }
  }
  std::vector<std::pair<Place, Annotation>> ranked(by_line.begin(), by_line.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& it) { return it.second.share; });
  ranked.resize(std::min(ranked.size(), most));
  std::string text;
  for (const auto& [place, annotation] : ranked)
    text += fmt::format("::warning file={},line={},title=Contract cost::{}\n",
                        escaped_property(place.first), place.second,
                        escaped_message(annotation.message));
  return text;
}

}  // namespace soroprof
