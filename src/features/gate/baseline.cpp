#include <fmt/format.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "features/gate/gate.h"

namespace soroprof {
namespace {

constexpr std::string_view baseline_heading = "soroprof-baseline";
// Version 2 adds a last field to the rows of contracts that share a name. It is written only then.
constexpr std::array baseline_versions = {"1", "2"};

struct Section {
  const char* tag;
  CostRows CostSummary::*rows;
};
constexpr Section sections[] = {{"phase", &CostSummary::phases},
                                {"function", &CostSummary::functions},
                                {"host", &CostSummary::host},
                                {"line", &CostSummary::lines},
                                {"key", &CostSummary::keys}};

std::string call_to_text(const std::string& name, const CostSummary& summary) {
  // No line ends in free text, which an editor's trimming of spaces could change.
  std::string text = fmt::format("\ncall\t{}\t{}\t{}\t{}\n", name, summary.entry_point,
                                 summary.protocol, summary.settings);
  text += fmt::format("outcome\t{}\t{}\n", summary.result, name_of(summary.status));
  for (const std::string& doubt : summary.doubts) text += fmt::format("doubt\t{}\n", doubt);
  for (const auto& [resource, used] : summary.resources)
    text += fmt::format("used\t{}\t{}\n", resource, used);
  for (const Section& section : sections) {
    for (const CostRow& row : summary.*section.rows) {
      if (row.cost == Cost{} && section.rows != &CostSummary::phases && !row.is_nameless) continue;
      text +=
          fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}{}\n", section.tag, row.contract.name,
                      row.file, row.name, row.offset == 0 ? "" : fmt::format("{:+}", row.offset),
                      row.callees, row.cost.cpu, row.cost.memory, row.cost.fee,
                      row.contract.qualifier.empty() ? "" : "\t" + row.contract.qualifier);
    }
  }
  return text;
}

using Fields = std::vector<std::string>;

std::uint64_t number_in(const std::string& text, std::uint64_t most = std::uint64_t{1} << 53) {
  const auto number = parse_unsigned(text);
  if (!number || *number > most)
    throw Malformed(fmt::format("'{}' is not a figure", clipped(text, 40)));
  return *number;
}

CostRow row_in(const Fields& fields) {
  const std::string& signed_offset = fields[4];
  const bool is_negative = signed_offset.starts_with('-');
  const std::string digits =
      signed_offset.substr(is_negative || signed_offset.starts_with('+') ? 1 : 0);
  const auto offset = static_cast<std::int64_t>(signed_offset.empty() ? 0 : number_in(digits));
  return {.contract = {fields[1], fields.size() > 9 ? fields[9] : ""},
          .file = fields[2],
          .name = fields[3],
          .offset = is_negative ? -offset : offset,
          .callees = fields[5],
          .cost = {.cpu = number_in(fields[6]),
                   .memory = number_in(fields[7]),
                   .fee = number_in(fields[8])},
          .is_nameless = fields[3].starts_with("wasm_func["),
          .file_label = fields[2]};
}

void add_fields(CostSummary& summary, const Fields& fields) {
  const auto is = [&](std::string_view tag, std::size_t count) {
    return fields[0] == tag && fields.size() == count;
  };
  for (const Section& section : sections) {
    if (is(section.tag, 9) || is(section.tag, 10))
      return (summary.*section.rows).push_back(row_in(fields));
  }
  if (is("doubt", 2)) return summary.doubts.push_back(fields[1]);
  if (is("used", 3) && summary.resources.emplace(fields[1], number_in(fields[2])).second) return;
  const auto* status = std::ranges::find(status_names, fields.back());
  if (!is("outcome", 3) || status == status_names.end())
    throw Malformed("it is no line of a baseline");
  summary.result = fields[1];
  summary.status = static_cast<Status>(status - status_names.begin());
}

// The same total is there three times, so a lost line or a bad merge shows.
void check_sums(const std::string& name, const CostSummary& summary) {
  Cost parts;
  for (const CostRow& row : summary.functions) parts += row.cost;
  for (const CostRow& row : summary.host) parts += row.cost;
  const auto is_stated = [&](const Metric& metric) {
    const auto used = summary.resources.find(metric.name);
    return (used == summary.resources.end() ? 0 : used->second) == parts.*metric.of;
  };
  if (summary.phases.size() != 4 || parts != summary.total() ||
      !std::ranges::all_of(cost_metrics, is_stated))
    throw Malformed(fmt::format("the parts of the call '{}' do not sum to its total", name));
}

class Parser {
 public:
  void add(const Fields& fields) {
    if (ended_) throw Malformed("it comes after the end");
    if (!std::exchange(begun_, true)) {
      if (fields[0] != baseline_heading || fields.size() != 2)
        throw Malformed("it is not a baseline's first line");
      if (std::ranges::count(baseline_versions, fields[1]) == 0)
        throw Malformed(fmt::format("it is of version {}, and this soroprof reads up to version {}",
                                    clipped(fields[1], 20), baseline_versions.back()));
    } else if (fields == Fields{"end"}) {
      ended_ = true;
    } else if (fields[0] == "call" && fields.size() == 5) {
      const auto protocol = static_cast<std::uint32_t>(number_in(fields[3], UINT32_MAX));
      // The first release kept the hash of an upload's or a deployment's code.
      std::string entry_point = fields[2];
      for (const CallTarget& target : {CallTarget{HostFunctionKind::upload_wasm},
                                       CallTarget{HostFunctionKind::create_contract}}) {
        if (fields[2].starts_with(target.text("") + " ")) entry_point = target.text("");
      }
      const auto [place, added] = baseline_.try_emplace(
          fields[1], CostSummary{fields[2], entry_point, protocol, fields[4]});
      if (!added) throw Malformed("that call is there twice");
      open_ = &place->second;
    } else if (open_ == nullptr) {
      throw Malformed("it belongs to no call");
    } else {
      add_fields(*open_, fields);
    }
  }

  Baseline finish() {
    if (!ended_) throw Malformed("it stops before its end");
    if (baseline_.empty()) throw Malformed("it holds no call");
    for (const auto& [name, summary] : baseline_) check_sums(name, summary);
    return std::move(baseline_);
  }

 private:
  Baseline baseline_;
  CostSummary* open_ = nullptr;
  bool begun_ = false;
  bool ended_ = false;
};

}  // namespace

std::string baseline_to_text(const Baseline& baseline) {
  const auto is_qualified = [](const CostRow& row) { return !row.contract.qualifier.empty(); };
  const bool has_namesakes = std::ranges::any_of(baseline, [&](const auto& call) {
    return std::ranges::any_of(call.second.host, is_qualified) ||
           std::ranges::any_of(call.second.keys, is_qualified);
  });
  std::string text = fmt::format(
      "{}\t{}\n# A cost's fields: kind, contract, file, name, offset, callees, CPU, memory, fee.\n",
      baseline_heading, baseline_versions.at(has_namesakes ? 1 : 0));
  for (const auto& [name, summary] : baseline) text += call_to_text(name, summary);
  return text + "\nend\n";
}

Baseline parse_baseline(const std::string& text) {
  Parser parser;
  std::size_t number = 0;
  for (const std::string& whole_line : split(text, '\n')) {
    ++number;
    const std::string_view line = trimmed(whole_line);
    if (line.empty() || line.starts_with('#')) continue;
    Fields fields = split(line, '\t');
    for (std::string& each : fields) each = printable(each);
    try {
      parser.add(fields);
    } catch (const Malformed& failure) {
      throw Malformed(fmt::format("at line {}, {}", number, failure.what()));
    }
  }
  return parser.finish();
}

}  // namespace soroprof
