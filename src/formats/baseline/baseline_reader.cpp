#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/text.h"
#include "formats/baseline/baseline.h"
#include "formats/baseline/baseline_fields.h"
#include "formats/baseline/cost_difference.h"
#include "query/metric.h"

namespace soroprof {
namespace {

constexpr std::uint64_t largest_figure = std::uint64_t{1} << 53;

using Fields = std::vector<std::string>;

std::uint64_t number_in(const std::string& text, std::uint64_t most = largest_figure) {
  const auto number = parse_unsigned(text);
  if (!number || *number > most)
    throw Malformed(fmt::format("'{}' is not a figure", clipped(text, 40)));
  return *number;
}

std::int64_t signed_number_in(const std::string& text) {
  const bool is_negative = text.starts_with('-');
  const auto size = static_cast<std::int64_t>(
      number_in(text.substr(is_negative || text.starts_with('+') ? 1 : 0)));
  return is_negative ? -size : size;
}

std::uint64_t figure_in(const std::string& text, bool is_difference) {
  return is_difference ? static_cast<std::uint64_t>(signed_number_in(text)) : number_in(text);
}

// A baseline keeps only the name of a row of the host's work. A step of building a VM has the name
// of its cost type.
Phase phase_of_row(const std::string& name) {
  static const std::map<std::string, Phase> by_name = [] {
    std::map<std::string, Phase> phases;
    for (std::size_t i = 0; i < phase_names.size(); ++i)
      phases.emplace(row_name(static_cast<Phase>(i)), static_cast<Phase>(i));
    return phases;
  }();
  for (const char* start :
       {"InstantiateWasm", "ParseWasm", "VmInstantiation", "VmCachedInstantiation"}) {
    if (name.starts_with(start)) return Phase::vm_step;
  }
  return by_name.contains(name) ? by_name.at(name) : Phase::other;
}

CostRow row_in(const Fields& fields, bool is_difference) {
  return {.contract = {fields[1], fields.size() > 9 ? fields[9] : ""},
          .file = fields[2],
          .name = fields[3],
          .offset = fields[4].empty() ? 0 : signed_number_in(fields[4]),
          .callees = fields[5],
          .cost = {.cpu = figure_in(fields[6], is_difference),
                   .memory = figure_in(fields[7], is_difference),
                   .fee = figure_in(fields[8], is_difference)},
          .is_nameless = fields[3].starts_with("wasm_func["),
          .file_label = fields[2],
          .phase = fields[0] == "host" ? phase_of_row(fields[3]) : Phase::other,
          .is_code = fields[0] == "key" && fields[3] == code_row_name};
}

bool is_row_tag(const std::string& field) {
  return std::ranges::count(baseline_sections, field, &BaselineSection::tag) > 0;
}

// The records that share a line. A row's last field is there only for contracts that share a name.
std::vector<Fields> records_in(const Fields& totals) {
  std::vector<Fields> records;
  for (const std::string& field : std::span(totals).subspan(1)) {
    const bool is_whole =
        records.empty() || records.back().size() >= (records.back()[0] == "used" ? 3U : 9U);
    if (records.empty() || (is_whole && (field == "used" || is_row_tag(field))))
      records.emplace_back();
    records.back().push_back(field);
  }
  return records;
}

void add_fields(CostSummary& summary, const Fields& fields, bool is_difference) {
  const auto is = [&](std::string_view tag, std::size_t count) {
    return fields[0] == tag && fields.size() == count;
  };
  for (const BaselineSection& section : baseline_sections) {
    if (is(section.tag, 9) || is(section.tag, 10))
      return (summary.*section.rows).push_back(row_in(fields, is_difference));
  }
  if (is("doubt", 2)) return summary.doubts.push_back(fields[1]);
  if (is("used", 3) &&
      summary.resources.emplace(resource_named(fields[1]), figure_in(fields[2], is_difference))
          .second)
    return;
  const auto* status = std::ranges::find(status_names, fields.back());
  if (!is("outcome", 3) || status == status_names.end())
    throw Malformed("it is no line of a baseline");
  summary.result = fields[1];
  summary.status = static_cast<Status>(status - status_names.begin());
}

// The rows, the phases and the `used` records each give the total, so comparing them reveals a lost
// line or a bad merge.
void check_sums(const std::string& name, const CostSummary& summary) {
  Cost parts;
  for (const CostRow& row : summary.functions) parts += row.cost;
  for (const CostRow& row : summary.host) parts += row.cost;
  const auto is_stated = [&](const Metric& metric) {
    const auto used = summary.resources.find(metric.resource);
    return (used == summary.resources.end() ? 0 : used->second) == parts.*metric.of;
  };
  const auto has_wrapped = [&](const BaselineSection& section) {
    return std::ranges::any_of(summary.*section.rows, [](const CostRow& row) {
      return std::max({row.cost.cpu, row.cost.memory, row.cost.fee}) > largest_figure;
    });
  };
  if (summary.phases.size() != 4 || std::ranges::any_of(baseline_sections, has_wrapped) ||
      parts != summary.total() || !std::ranges::all_of(cost_metrics, is_stated))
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
        throw LaterBaseline(
            fmt::format("it is of version {}, and this soroprof reads up to version {}",
                        clipped(fields[1], 20), baseline_versions.back()));
    } else if (fields == Fields{"end"}) {
      close_call();
      ended_ = true;
    } else if (fields[0] == "code" && fields.size() == 4) {
      baseline_.code[fields[1]] = {number_in(fields[2]), number_in(fields[3])};
    } else if (fields[0] == "call" && fields.size() >= 4 && fields.size() <= 6) {
      close_call();
      open_call(fields);
    } else if (open_ == nullptr) {
      throw Malformed("it belongs to no call");
    } else {
      for (const Fields& record :
           fields[0] == "totals" ? records_in(fields) : std::vector<Fields>{fields})
        add_fields(*open_, record, like_ != nullptr);
    }
  }

  Baseline finish() {
    if (!ended_) throw Malformed("it stops before its end");
    if (baseline_.calls.empty()) throw Malformed("it holds no call");
    for (const auto& [name, summary] : baseline_.calls) check_sums(name, summary);
    return std::move(baseline_);
  }

 private:
  void open_call(const Fields& fields) {
    if (baseline_.calls.contains(fields[1])) throw Malformed("that call is there twice");
    if (fields.size() == 4) {
      const auto like = baseline_.calls.find(fields[2]);
      if (fields[3] != "like" || like == baseline_.calls.end())
        throw Malformed("the call that it is like is missing");
      like_ = &like->second;
      open_ = &baseline_.calls[fields[1]];
      return;
    }
    const auto protocol = static_cast<std::uint32_t>(number_in(fields[3], UINT32_MAX));
    open_ = &(baseline_.calls[fields[1]] = {fields[2], fields[2], protocol, fields[4]});
    if (fields.size() == 6) open_->fee_per_10k_instructions = number_in(fields[5], UINT32_MAX);
    // The first release kept the hash of an upload's or a deployment's code.
    for (const CallTarget& target : {CallTarget{HostFunctionKind::upload_wasm},
                                     CallTarget{HostFunctionKind::create_contract}}) {
      if (fields[2].starts_with(target.text("") + " ")) open_->entry_point = target.text("");
    }
  }

  void close_call() {
    if (open_ == nullptr) return;
    if (like_ != nullptr) *open_ = with_difference(*std::exchange(like_, nullptr), *open_);
    sort_rows(*open_);
  }
  Baseline baseline_;
  CostSummary* open_ = nullptr;
  const CostSummary* like_ = nullptr;  // If the open call is written as a difference.
  bool begun_ = false;
  bool ended_ = false;
};

}  // namespace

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
    } catch (const LaterBaseline&) {
      throw;
    } catch (const Malformed& failure) {
      throw Malformed(fmt::format("at line {}, {}", number, failure.what()));
    }
  }
  return parser.finish();
}

}  // namespace soroprof
