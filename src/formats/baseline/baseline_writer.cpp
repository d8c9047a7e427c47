#include <fmt/format.h>

#include <utility>

#include "base/text.h"
#include "formats/baseline/baseline.h"
#include "formats/baseline/baseline_fields.h"
#include "formats/baseline/cost_difference.h"
#include "formats/baseline/packed_calls.h"

namespace soroprof {
namespace {

// Writes the records of one call. Those that change whenever the Wasm's size does share one line,
// which keeps the diff of a baseline short.
class CallWriter {
 public:
  explicit CallWriter(bool is_difference) : is_difference_(is_difference) {}

  std::string write(const CostSummary& summary) {
    // No line ends in free text, which an editor's trimming of spaces could change.
    std::string text = fmt::format("outcome\t{}\t{}\n", summary.result, name_of(summary.status));
    if (!is_difference_ && !summary.auth.empty()) text += fmt::format("auth\t{}\n", summary.auth);
    for (const std::string& doubt : summary.doubts) text += fmt::format("doubt\t{}\n", doubt);
    for (const auto& [resource, used] : summary.resources) {
      add(fmt::format("used\t{}\t{}", name_of(resource), figure(used)),
          follows_code_size(resource));
    }
    for (const BaselineSection& section : baseline_sections) {
      for (const CostRow& row : summary.*section.rows) add_row(section, row);
    }
    return text + (totals_.empty() ? "" : "totals" + totals_ + "\n") + others_;
  }

 private:
  [[nodiscard]] std::string figure(std::uint64_t number) const {
    return is_difference_ && number != 0 ? fmt::format("{:+}", static_cast<std::int64_t>(number))
                                         : std::to_string(number);
  }

  void add(const std::string& record, bool is_total) {
    if (is_total) {
      totals_ += "\t" + record;
    } else {
      others_ += record + "\n";
    }
  }

  void add_row(const BaselineSection& section, const CostRow& row) {
    const bool is_phase = section.rows == &CostSummary::phases;
    if (row.cost == Cost{} && !is_phase && !row.is_nameless) return;
    add(fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}{}", section.tag, row.contract.name,
                    row.file, row.name, row.offset == 0 ? "" : fmt::format("{:+}", row.offset),
                    row.callees, figure(row.cost.cpu), figure(row.cost.memory),
                    figure(row.cost.fee),
                    row.contract.qualifier.empty() ? "" : "\t" + row.contract.qualifier),
        is_phase || follows_code_size(row));
  }

  bool is_difference_;
  std::string totals_;
  std::string others_;
};

// The first call of each function is written whole, and each other as it differs from the last.
std::string calls_as_text(const Baseline& baseline) {
  std::string text =
      "# A cost's fields: kind, contract, file, name, offset, callees, CPU, memory, fee.\n";
  using Function = std::tuple<std::string, Status, std::uint32_t, std::string, std::string>;
  std::map<Function, std::pair<std::string, CostSummary>> latest;
  for (const auto& [name, stored] : baseline.calls) {
    CostSummary call = baseline.summary_of(name);
    sort_rows(call);
    const auto [last, like] = std::exchange(
        latest[{call.entry_point, call.status, call.protocol, call.settings, call.auth}],
        {name, call});
    const auto difference = last.empty() ? std::nullopt : difference_between(call, like);
    text += difference ? fmt::format("\ncall\t{}\t{}\tlike\n", name, last)
                       : fmt::format("\ncall\t{}\t{}\t{}\t{}\t{}\n", name, call.entry_point,
                                     call.protocol, call.settings, call.fee_per_10k_instructions);
    if (!stored.inputs.empty())
      text += fmt::format("inputs\t{}{}\n", to_hex(stored.inputs),
                          stored.is_of_earlier_wasm ? fmt::format("\t{}", earlier_wasm_mark) : "");
    text += CallWriter(difference.has_value()).write(difference ? *difference : call);
  }
  return text;
}

// Nobody can read packed calls, so these comments show a reviewer what a new save has changed.
std::string comments_on_functions(const Baseline& baseline) {
  std::map<std::string, std::vector<Cost>> by_function;
  for (const auto& [name, call] : baseline.calls) {
    const CostSummary totals = baseline.store.totals_of(call.costs);
    by_function[totals.entry_point].push_back(totals.total());
  }
  std::string text = "\n# Each function's calls, with their least and most CPU, memory and fee.\n";
  for (const auto& [function, costs] : by_function) {
    text += fmt::format("# {}\t{}", function, counted(costs.size(), "call", "calls"));
    for (const auto figure : {&Cost::cpu, &Cost::memory, &Cost::fee}) {
      const auto [least, most] = std::ranges::minmax(mapped(costs, figure));
      text += "\t" + grouped(least) + (least == most ? "" : " to " + grouped(most));
    }
    text += "\n";
  }
  return text;
}

}  // namespace

std::string baseline_to_text(const Baseline& baseline) {
  // As text, a call takes up to some kilobytes.
  constexpr std::size_t most_calls_as_text = 100;
  std::string text = fmt::format("{}\t{}\n", baseline_heading, baseline_versions.back());
  for (const auto& [name, code] : baseline.code)
    text += fmt::format("code\t{}\t{}\t{}\n", name, code.wasm_bytes, code.code_rent);
  std::set<std::string> wasm_lines;
  for (const auto& [hash, name] : baseline.wasm)
    wasm_lines.insert(fmt::format("wasm\t{}\t{}\n", name, to_hex(hash)));
  for (const std::string& line : wasm_lines) text += line;
  if (baseline.calls.size() <= most_calls_as_text)
    return text + calls_as_text(baseline) + "\nend\n";
  return fmt::format("{}{}\npacked\t{}\nend\n", text, comments_on_functions(baseline),
                     to_base64(packed_calls(baseline)));
}

}  // namespace soroprof
