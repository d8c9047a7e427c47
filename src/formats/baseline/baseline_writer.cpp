#include <fmt/format.h>

#include <utility>

#include "formats/baseline/baseline.h"
#include "formats/baseline/baseline_fields.h"
#include "formats/baseline/cost_difference.h"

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

}  // namespace

std::string baseline_to_text(const Baseline& baseline) {
  std::string text = fmt::format(
      "{}\t{}\n# A cost's fields: kind, contract, file, name, offset, callees, CPU, memory, fee.\n",
      baseline_heading, baseline_versions.back());
  for (const auto& [name, code] : baseline.code)
    text += fmt::format("code\t{}\t{}\t{}\n", name, code.wasm_bytes, code.code_rent);

  // The first call of each function is written whole, and each other as it differs from the last.
  using Function = std::tuple<std::string, Status, std::uint32_t, std::string>;
  std::map<Function, std::pair<std::string, CostSummary>> latest;
  for (auto [name, call] : baseline.calls) {
    sort_rows(call);
    const auto [last, like] = std::exchange(
        latest[{call.entry_point, call.status, call.protocol, call.settings}], {name, call});
    const auto difference = last.empty() ? std::nullopt : difference_between(call, like);
    text += difference ? fmt::format("\ncall\t{}\t{}\tlike\n", name, last)
                       : fmt::format("\ncall\t{}\t{}\t{}\t{}\t{}\n", name, call.entry_point,
                                     call.protocol, call.settings, call.fee_per_10k_instructions);
    text += CallWriter(difference.has_value()).write(difference ? *difference : call);
  }
  return text + "\nend\n";
}

}  // namespace soroprof
