#include "features/compare/diff_flamegraph.h"

#include <fmt/format.h>

#include "base/crypto.h"
#include "base/json.h"
#include "base/text.h"
#include "features/compare/compare_report.h"
#include "features/compare/comparison_text.h"
#include "formats/flamegraph/markup.h"

namespace soroprof {
namespace embedded {

std::string_view viewer_page();
std::string_view compare_script();
std::string_view compare_style();

}  // namespace embedded

namespace {

Json figures_json(const std::optional<Spend>& spend) {
  return spend ? Json::array({spend->cpu, spend->memory, spend->fee}) : Json();
}

Json rows_json(const RowChanges& changes, bool are_lines) {
  Json rows = Json::array();
  for (const RowChange& change : changes) {
    const CostRow& row = change.row();
    const std::string& place = row.file.empty() ? row.contract : row.file;
    rows.push_back({{"name", are_lines ? line_label(row) : row.name},
                    {"place", are_lines ? row.name : place},
                    {"before", change.before ? figures_json(change.before->spend) : Json()},
                    {"after", change.after ? figures_json(change.after->spend) : Json()}});
  }
  return rows;
}

Json diff_data(const CallComparison& compared, const Measure& measure) {
  const Comparison& costs = compared.costs;
  Json data{{"call", compared.after.call},
            {"measure", &measure - measures.data()},
            {"warnings", costs.conflicts},
            {"notes", compared.notes},
            {"behaviour", behaviour_sentences(compared)},
            {"sameBehaviour", compared.behaviour && compared.behaviour->empty()},
            {"functions", rows_json(costs.functions, false)},
            {"lines", rows_json(costs.lines, true)},
            {"keys", rows_json(costs.keys, false)}};
  for (const std::string& warning : costs.warnings) data["warnings"].push_back(warning);
  for (const Measure& each : measures) data["measures"].push_back(resource_label(each.name));
  for (const PathChange& path : compared.paths) {
    data["paths"].push_back(Json::array(
        {path.parent, path.function, figures_json(path.before), figures_json(path.after)}));
  }
  return data;
}

}  // namespace

std::string diff_page(const CallComparison& compared, const Measure& measure) {
  const std::string_view script = embedded::compare_script();
  // With no `<` in it, nothing that a contract says can end the element that holds it.
  const std::string data = replaced(to_text(diff_data(compared, measure)), "<", "\\u003c");
  return fmt::format(fmt::runtime(embedded::viewer_page()),
                     fmt::arg("title", escape_markup(compared.after.call + ", before and after")),
                     fmt::arg("script_hash", to_base64(sha256(script))),
                     fmt::arg("style", embedded::compare_style()), fmt::arg("data", data),
                     fmt::arg("script", script));
}

std::string diff_folded(const CallComparison& compared, const Measure& measure) {
  std::vector<std::string> stacks;
  std::string text;
  for (const PathChange& path : compared.paths) {
    const std::string name = replaced(compared.costs.functions[path.function].row().name, ";", ",");
    stacks.push_back(stacks.empty() ? name : stacks[path.parent] + ";" + name);
    const std::uint64_t before = path.before.value_or(Spend()).*measure.of;
    const std::uint64_t after = path.after.value_or(Spend()).*measure.of;
    if (before != 0 || after != 0) text += fmt::format("{} {} {}\n", stacks.back(), before, after);
  }
  return text;
}

}  // namespace soroprof
